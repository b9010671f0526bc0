#include <QApplication>
#include <QCommandLineParser>

#include "app/gui/features/features.h"
#include "core/nn/load_model.h"
#include "core/nn/similarity/load_similarity_model.h"
#include "core/platform/qt_path.h"
#include "core/platform/system.h"
#include "ui/common/language/language.h"
#include "ui/common/theme.h"
#include "ui/shell/localized_window.h"

int main(int argc, char** argv) {
    dn::platform::useSingleHeap();
    const QApplication application(argc, argv);
    QApplication::setOrganizationName("deconvnet");
    QApplication::setApplicationName("deconvnet-gui");
    QApplication::setApplicationVersion(DECONVNET_VERSION);
    dn::ui::applyLanguage();

    QCommandLineParser parser;
    parser.setApplicationDescription(
        QApplication::translate("main", "Segment images, correct the masks and train on them."));
    parser.addPositionalArgument("path", QApplication::translate("main", "A folder of images, or images."),
                                 "[path...]");
    parser.addHelpOption();
    parser.addVersionOption();
    parser.process(application);

    dn::ui::applyTheme();
    dn::ui::LocalizedWindow windowHost({.loadModel = dn::loadModel,
                                        .describeModel = dn::readModelInfo,
                                        .listModels = dn::listModels,
                                        .listDevices = dn::listDevices,
                                        .cliExecutable = dn::toPath(QApplication::applicationDirPath()) / "deconvnet",
                                        .listArchitectures = dn::listArchitectures,
                                        .loadPromptModel = dn::loadPromptModel,
                                        .loadSimilarityModel = dn::loadSimilarityModel},
                                       dn::ui::installFeatures);
    windowHost.window().open(parser.positionalArguments());
    windowHost.window().show();
    return QApplication::exec();
}
