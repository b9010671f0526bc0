
#include <algorithm>
#include <chrono>
#include <cmath>
#include <format>

#include "app/cli/bench/cases.h"
#include "app/cli/command.h"
#include "core/platform/json.h"
#include "core/platform/locations.h"
#include "core/platform/output_policy.h"
#include "core/platform/temporary_directory.h"

namespace dn::cli {
namespace {

/// Returns the median time of `repeats` runs, after one warm-up run.
double measureMedianMilliseconds(const BenchCase& benchCase, const BenchWorkload& workload, int repeats,
                                 const Task& task) {
    std::vector<double> times;
    for (int run = 0; run <= repeats; ++run) {
        task.reportProgress(benchCase.name, run, repeats + 1);
        const auto start = std::chrono::steady_clock::now();
        workload.run();
        const std::chrono::duration<double, std::milli> elapsed = std::chrono::steady_clock::now() - start;
        if (run > 0) times.push_back(elapsed.count());
    }
    std::ranges::sort(times);
    return (times[(repeats - 1) / 2] + times[repeats / 2]) / 2;
}

class BenchCommand : public Command {
public:
    void declareArguments(Arguments& arguments) override {
        arguments.add("CASE", "The cases to time; by default all but those for a GPU", &caseNames_);
        arguments.add("--json", R"(A line of JSON for each case, with its "case" and "ms")", &json_);
        arguments.add("--image", "The photograph to work on, resized to 500×375; by default a sample", &imageFile_);
        arguments.add("--keep", "A new or empty directory in which to leave the cases' inputs and results",
                      &outputDirectory_);
        arguments.add({{"repeats", "Repeats", "Timed runs, of which the median is given; 0 for each case's own number",
                        &repeats_, 0, 10000},
                       {"batch", "Batch", "Crops or files in the cases for a GPU; 0 for each case's own number",
                        &batchSize_, 0, 10000}});
        arguments.add(modelOptions_.options(), "Model");
        std::string footer = "Cases:";
        for (const BenchCase& benchCase : listBenchCases())
            footer += std::format("\n  {:<17}{}", benchCase.name, benchCase.summary);
        arguments.setFooter(footer);
    }

    int run(const CommandContext& context) override {
        const std::vector<BenchCase> cases = selectCases();
        if (imageFile_.empty()) imageFile_ = getSamplesDirectory() / "astronaut.png";
        if (!outputDirectory_.empty()) OutputPolicy("bench").checkDirectory(outputDirectory_);
        const auto temporaryDirectory = outputDirectory_.empty() ? makeTemporaryDirectory() : nullptr;
        BenchContext benchContext(context, modelOptions_, imageFile_,
                                  temporaryDirectory ? *temporaryDirectory : outputDirectory_, batchSize_);
        for (const BenchCase& benchCase : cases) {
            const BenchWorkload workload = benchCase.prepare(benchContext);
            const int repeats = repeats_ > 0 ? repeats_ : benchCase.repeats;
            const double ms = measureMedianMilliseconds(benchCase, workload, repeats, context.task);
            const nlohmann::json row{{"case", benchCase.name},
                                     {"ms", std::round(ms * 1000) / 1000},
                                     {"repeats", repeats},
                                     {"device", workload.device},
                                     {"precision", workload.precision}};
            context.console.print(json_ ? toJsonString(row)
                                        : std::format("{:<17}{:>10.1f} ms  {} {}", benchCase.name, ms, workload.device,
                                                      workload.precision));
        }
        return exitSuccess;
    }

private:
    std::vector<BenchCase> selectCases() const {
        const auto allCases = listBenchCases();
        std::vector<BenchCase> cases;
        if (caseNames_.empty()) std::ranges::remove_copy_if(allCases, std::back_inserter(cases), &BenchCase::isOptIn);
        for (const std::string& name : caseNames_) {
            const auto found = std::ranges::find(allCases, name, &BenchCase::name);
            if (found == allCases.end())
                throw UsageError(std::format("unknown benchmark case '{}'; --help lists the cases", name));
            cases.push_back(*found);
        }
        return cases;
    }

    std::vector<std::string> caseNames_;
    bool json_ = false;
    std::filesystem::path imageFile_;
    std::filesystem::path outputDirectory_;
    int repeats_ = 0;
    int batchSize_ = 0;
    ModelOptions modelOptions_;
};

}  // namespace

CommandEntry benchCommand() {
    return {"bench", "Time the main operations on this computer", makeCommand<BenchCommand>};
}

}  // namespace dn::cli
