-- Calls, tables, strings and errors, for arg[1] seconds of CPU time.
local function fib(n) return n < 2 and n or fib(n - 1) + fib(n - 2) end

while os.clock() < tonumber(arg[1]) do
  local words = {}
  for i = 1, 300 do words[i] = string.format("w%x", i * 7919 % 1009) end
  table.sort(words, function(a, b) return a > b end)
  table.concat(words, " "):gsub("%d+", function(digits) return #digits end)
  pcall(error, fib(15))
end
