// Something for a compiler to chew on: the standard library instantiated for COUNT types.
#include <algorithm>
#include <map>
#include <string>
#include <utility>
#include <vector>

template <int N> struct Item {
	std::string name;
	bool operator<(const Item &other) const { return name < other.name; }
};

template <int N> std::size_t count_distinct(const std::vector<std::string> &names)
{
	std::vector<Item<N>> items;
	std::map<Item<N>, int> counts;

	for (const auto &name : names)
		items.push_back({name});
	std::stable_sort(items.begin(), items.end());
	for (const auto &item : items)
		counts[item] += N;
	return counts.size();
}

template <int... N>
std::size_t count_all(const std::vector<std::string> &names, std::integer_sequence<int, N...>)
{
	return (count_distinct<N>(names) + ...);
}

int main(int argc, char **argv)
{
	std::vector<std::string> names(argv, argv + argc);

	return count_all(names, std::make_integer_sequence<int, COUNT>());
}
