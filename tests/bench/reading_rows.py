"""What reading a recording costs, and how that grows."""
from collections.abc import Iterator
from statistics import median

from measure import MB, Command, Cost, interleave, output_of, run, run_reader
from setting import (DEFAULT_RATE, ROOT, WHOLE_STACKS, Setting, armprof_record, armprof_report,
                     event_of, from_conda_forge, perf_record, perf_report, python_workload,
                     size_of)
from table import Row, advantage, growth

INCLUSIVE = ("-s", "symbol", "--children")


def milliseconds(costs: list[Cost]) -> list[float]:
    return [cost.wall * 1e3 for cost in costs]


def megabytes(costs: list[Cost]) -> list[float]:
    return [cost.memory for cost in costs]


def against_perf(setting: Setting, measure: str, options: Command, perf_option: str, speed: int,
                 rounds: int) -> Iterator[Row]:
    costs = interleave(rounds, {
        "armprof": armprof_report(setting.recording("armprof"), *options),
        "perf": perf_report(setting.recording("perf"), *INCLUSIVE, perf_option)}, run_reader)
    yield advantage(f"{measure}: time", " ms", milliseconds(costs["armprof"]), "perf",
                    milliseconds(costs["perf"]), ("≥", speed))
    yield advantage(f"{measure}: memory", " MB", megabytes(costs["armprof"]), "perf",
                    megabytes(costs["perf"]), ("≥", 4))


def report(setting: Setting) -> Iterator[Row]:
    return against_perf(setting, "Inclusive report, no inlined frames",
                        [*INCLUSIVE, "--no-inline"], "--no-inline", 100, setting.rounds)


def inline(setting: Setting) -> Iterator[Row]:
    return against_perf(setting, "Inclusive report, inlined frames", ["--tree", "caller"],
                        "--inline", 100, min(setting.rounds, 2))


def line(setting: Setting) -> Iterator[Row]:
    # No stacks, which spares perf the unwinding, and a rate that gives many samples.
    run(armprof_record("flat", "-F", "30000", "--call-graph", "none") + setting.python)
    run(perf_record("flat-perf", "-F", "30000") + setting.python)
    ours = [run(armprof_report("flat", "-s", "line")) for _ in range(setting.rounds)]
    # Half as long again as the requirement needs is long enough to tell.
    limit = min(150 * median(cost.wall for cost in ours), 10 if setting.quick else 120)
    theirs = run(perf_report("flat-perf", "-s", "srcline"), limit)
    row = advantage(f"`-s line`, {event_of('flat')['samples']:,} samples", " ms",
                    milliseconds(ours), "perf" if theirs.finished else "perf, stopped",
                    milliseconds([theirs] * len(ours)), ("≥", 100))
    row.is_lower_bound = not theirs.finished
    yield row


def perf_data(setting: Setting) -> Iterator[Row]:
    name = setting.recording("perf")
    run(perf_record("small-perf", *DEFAULT_RATE, *WHOLE_STACKS)
        + python_workload(setting.python_rounds // 10))
    commands = {"armprof": armprof_report(name, *INCLUSIVE, "--no-inline"),
                "small": armprof_report("small-perf", *INCLUSIVE, "--no-inline"),
                "samply": [from_conda_forge("samply"), "import", "--save-only", "-o", "out.json",
                           f"{name}.data"]}
    costs = interleave(setting.rounds, commands, run_reader)
    measure = f"Unwinding and reporting perf's {size_of(name) / MB:.0f} MB file"
    yield advantage(f"{measure}: time", " ms", milliseconds(costs["armprof"]), "samply",
                    milliseconds(costs["samply"]), ("≥", 1))
    yield advantage(f"{measure}: memory", " MB", megabytes(costs["armprof"]), "samply",
                    megabytes(costs["samply"]), None)
    yield growth(f"Memory, from a file of {size_of('small-perf') / MB:.0f} MB to that one", " MB",
                 megabytes(costs["small"]), megabytes(costs["armprof"]), ("≤", 1.25))


def lookup(setting: Setting) -> Iterator[Row]:
    for count in 1_000, 10_000, 100_000, 1_000_000:
        command = [f"{ROOT}/build/tests/bench/symbol_lookup", str(count)]
        ours, theirs = zip(*(map(float, output_of(command).split()) for _ in range(setting.rounds)))
        yield advantage(f"Symbol look-up among {count:,}", " ns", ours, "binary search", theirs,
                        (">", 1))


def tenfold(setting: Setting, what: str, small: Command, large: Command) -> Iterator[Row]:
    """`small` and `large` write the recordings of those names."""
    recorded = interleave(min(setting.rounds, 2), {"small": small, "large": large}, run)
    few, many = ([cost.own_cpu * 1e3 for cost in runs] for runs in recorded.values())
    yield growth(f"Ten times the {what}: recorder's CPU time", " ms", few, many, ("≤", 12))
    read = interleave(setting.rounds, {name: armprof_report(name, *INCLUSIVE) for name in recorded},
                      run_reader)
    yield growth(f"Ten times the {what}: report's time", " ms", milliseconds(read["small"]),
                 milliseconds(read["large"]), ("≤", 12))
    # Only more samples of the same stacks must leave the memory as it is.
    yield growth(f"Ten times the {what}: report's memory", " MB", megabytes(read["small"]),
                 megabytes(read["large"]), ("≤", 1.25) if what == "samples" else None)


def scale(setting: Setting) -> Iterator[Row]:
    run(["cc", "-O2", "-g", "-o", "chain", f"{ROOT}/tests/workloads/chain.c"])
    run(["cc", "-O2", "-g", "-o", "mappings", f"{ROOT}/tests/bench/mappings.c"])
    spawn = 'for i in $(seq "$0"); do ./chain 1; done'
    for what, count, rate, workload in (("samples", 300, "20000", ["./chain"]),
                                        ("processes", 300, "999", ["sh", "-c", spawn]),
                                        ("mappings", 5000, "999", ["./mappings"])):
        yield from tenfold(setting, what,
                           armprof_record("small", "-F", rate) + workload + [str(count)],
                           armprof_record("large", "-F", rate) + workload + [str(10 * count)])
