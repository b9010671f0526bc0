// Benchmarks the real window with the default models and prints one JSON line per measurement. Arguments select from
// "frames", "stalls", "prompts", "similar", "objects", "start", "thumbnails" and "extreme"; without arguments, all run.
// "frames DIRECTORY" and "similar DIRECTORY" use a copy of an existing project, whose first image has a stored
// prediction, or is in progress with objects of two classes or with painted background.

#include <QProcess>
#include <QSettings>

#include "core/platform/system.h"
#include "tests/benchmarks/window/window_benchmark.h"
#include "ui/common/theme.h"

namespace dn {
namespace {

namespace fs = std::filesystem;

constexpr Size largeSize{6000, 4000};
constexpr Size extremeSize{12'000, 8400};

/// Measures the time from launching a process with the same libraries as the application until its first image is
/// displayed.
void timeStartup(const std::string& name, const fs::path& directory, int imageCount, const char* extension = ".jpg") {
    fs::create_directories(directory);
    const Labels labels = makeRandomDiskLabels({500, 375}, 3);
    fs::path linkTarget;
    for (int imageIndex = 0; imageIndex < imageCount; ++imageIndex) {
        const fs::path file = directory / ("image " + std::to_string(imageIndex) + extension);
        if (imageIndex % 20'000 == 0) {
            writeSyntheticImage(linkTarget = file, labels);
        } else {
            fs::create_hard_link(linkTarget, file);
        }
    }
    QProcess child;
    QElapsedTimer timer;
    timer.start();
    child.start(QApplication::applicationFilePath(), {"show", toQString(directory)});
    if (!child.waitForReadyRead(60'000)) throw Error("the window did not start");
    reportTiming(name, getElapsedMilliseconds(timer));
    child.waitForFinished();
}

/// Measures the time until one screen (10 rows) of the image list has thumbnails.
void timeThumbnails(const std::string& name, const fs::path& directory, Size size) {
    constexpr int rowCount = 10;
    writeSyntheticImage(directory / "0.jpg", makeRandomDiskLabels(size, 5));
    std::vector<std::string> names{"0.jpg"};
    for (int row = 1; row < rowCount; ++row)
        fs::create_hard_link(directory / "0.jpg", directory / names.emplace_back(std::to_string(row) + ".jpg"));
    ui::ImageListModel list;
    QElapsedTimer timer;
    timer.start();
    list.reset(directory, ui::ImageIndex::fromNames(names));
    for (int row = 0; row < rowCount; ++row)
        processEventsUntil([&] { return list.index(row).data(Qt::DecorationRole).isValid(); });
    reportTiming(name, getElapsedMilliseconds(timer));
}

/// Runs WindowBenchmark::timePrompts in a child process, so that the peak memory is that of the window alone.
void timePromptsInChild(const QString& prefix, const Project& project, Size size) {
    ProjectSettings settings;
    settings.addClass("object");
    project.writeSettings(settings);
    for (const unsigned seed : {1, 2})
        writeSyntheticImage(project.imageFile(std::to_string(seed) + ".jpg"), makeRandomDiskLabels(size, seed));
    if (QProcess::execute(QApplication::applicationFilePath(),
                          {"prompts-child", toQString(project.directory()), prefix}) != 0)
        throw Error("the prompt benchmark failed");
}

void runBenchmarks(const QStringList& arguments) {
    const test::TemporaryDirectory tempDirectory;
    QSettings::setDefaultFormat(QSettings::IniFormat);
    QSettings::setPath(QSettings::IniFormat, QSettings::UserScope, toQString(tempDirectory / "settings"));
    ui::applyTheme();
    if (arguments.value(0) == "show") {
        WindowBenchmark benchmark;
        benchmark.openProject(toPath(arguments.value(1)));
        std::cout << "shown\n" << std::flush;
        return;
    }
    if (arguments.value(0) == "prompts-child")
        return WindowBenchmark(arguments.value(2).toStdString()).timePrompts(toPath(arguments.value(1)));
    const auto isSelected = [&arguments](const char* name) { return arguments.isEmpty() || arguments.contains(name); };
    if (arguments.size() == 2 && fs::is_directory(toPath(arguments[1]))) {
        fs::copy(toPath(arguments[1]), tempDirectory / "own", fs::copy_options::recursive);
        if (isSelected("frames")) WindowBenchmark().timeFrames(tempDirectory / "own");
        if (isSelected("similar")) WindowBenchmark().timeSimilarObjects(tempDirectory / "own");
        return;
    }
    if (isSelected("stalls") || isSelected("frames") || isSelected("similar"))
        makeLargeProject(Project(tempDirectory / "large"), largeSize, 5);
    if (isSelected("stalls")) {
        WindowBenchmark().timeStalls(tempDirectory / "large");
        WindowBenchmark().timeImport(tempDirectory / "large", tempDirectory / "importer");
    }
    if (isSelected("frames")) WindowBenchmark().timeFrames(tempDirectory / "large");
    if (isSelected("similar")) WindowBenchmark().timeSimilarObjects(tempDirectory / "large");
    if (isSelected("prompts")) {
        timePromptsInChild("", Project(tempDirectory / "prompts"), {500, 375});
        timePromptsInChild("24-megapixels-", Project(tempDirectory / "large prompts"), largeSize);
    }
    for (const std::string kind : {"masks", "boxes"}) {
        if (!isSelected("objects")) break;
        makeObjectGridProject(Project(tempDirectory / kind), largeSize, kind == "masks");
        WindowBenchmark("50000-" + kind + "-").timeObjectEdits(tempDirectory / kind);
    }
    if (isSelected("thumbnails")) {
        timeThumbnails("thumbnails", tempDirectory / "thumbnails", {500, 375});
        timeThumbnails("thumbnails-24-megapixels", tempDirectory / "large thumbnails", largeSize);
    }
    if (isSelected("extreme")) {
        makeLargeProject(Project(tempDirectory / "extreme"), extremeSize, 200);
        WindowBenchmark("extreme-").timeStalls(tempDirectory / "extreme");
        WindowBenchmark("extreme-").timeFrames(tempDirectory / "extreme");
    }
    if (isSelected("start")) {
        timeStartup("start", tempDirectory / "few", 10);
        timeStartup("start-100000-images", tempDirectory / "many", 100'000);
        timeStartup("start-100000-tiffs", tempDirectory / "many TIFFs", 100'000, ".tif");
    }
}

}  // namespace
}  // namespace dn

int main(int argc, char** argv) {
    dn::platform::useSingleHeap();
    const QApplication application(argc, argv);
    try {
        dn::runBenchmarks(QApplication::arguments().mid(1));
        return 0;
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
        return 1;
    }
}
