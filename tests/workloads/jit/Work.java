// Sorts and counts, through virtual calls and recursion. Usage: java Work ROUNDS
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

public class Work {
    static int fib(int n) {
        return n < 2 ? n : fib(n - 1) + fib(n - 2);
    }

    static List<String> words(Random random) {
        List<String> words = new ArrayList<>();
        for (int i = 0; i < 20000; i++) {
            words.add(Integer.toString(random.nextInt(5000), 36));
        }
        return words;
    }

    static int count(List<String> words) {
        Map<String, Integer> counts = new HashMap<>();
        words.sort(String::compareTo);
        words.forEach(word -> counts.merge(word, 1, Integer::sum));
        return counts.size();
    }

    public static void main(String[] arguments) {
        Random random = new Random(1);
        long sum = 0;
        for (int round = Integer.parseInt(arguments[0]); round > 0; round--) {
            sum += count(words(random)) + fib(28);
        }
        System.out.println(ProcessHandle.current().pid() + " " + sum);
    }
}
