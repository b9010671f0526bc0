#include "ui/features/classes/class_dialogs.h"

#include <QColorDialog>
#include <QComboBox>
#include <QCoreApplication>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QInputDialog>
#include <QLabel>
#include <QScrollArea>

#include "ui/common/formatting.h"
#include "ui/common/theme.h"
#include "ui/common/widgets/widget_utils.h"
#include "ui/document/class_edits.h"
#include "ui/shell/tool_context.h"

namespace dn::ui {
namespace {

struct ClassDialogs {
    Q_DECLARE_TR_FUNCTIONS(ClassDialogs)
};

std::optional<std::string> askForClassName(const ToolContext& context, const QString& title,
                                           const QString& initialName) {
    const QString name = QInputDialog::getText(&context.rootWidget, title, ClassDialogs::tr("Name of the class:"),
                                               QLineEdit::Normal, initialName)
                             .trimmed();
    return name.isEmpty() ? std::nullopt : std::optional(name.toStdString());
}

void addClassChoices(QComboBox& comboBox, const ClassTable& classes, const QString& textFormat,
                     std::optional<ClassId> excludedId = {}) {
    for (const ClassInfo& info : classes) {
        if (info.id != excludedId)
            comboBox.addItem(makeSwatchIcon(toQColor(info.color)), textFormat.arg(QString::fromStdString(info.name)),
                             int{info.id});
    }
}

/// Lays out `widgets` above OK and Cancel buttons and runs `dialog` modally. Returns true if it was accepted.
bool execOkCancelDialog(QDialog& dialog, const QString& title, std::initializer_list<QWidget*> widgets) {
    dialog.setWindowTitle(title);
    auto* column = new QVBoxLayout(&dialog);
    for (QWidget* widget : widgets) column->addWidget(widget);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    column->addWidget(buttons);
    QObject::connect(buttons, &QDialogButtonBox::accepted, &dialog, &QDialog::accept);
    QObject::connect(buttons, &QDialogButtonBox::rejected, &dialog, &QDialog::reject);
    return dialog.exec() == QDialog::Accepted;
}

}  // namespace

std::optional<ClassId> askForNewClass(const ToolContext& context, const QString& suggestedName) {
    Workspace& workspace = context.workspace;
    const auto name = askForClassName(context, ClassDialogs::tr("New Class"), suggestedName);
    if (!name) return std::nullopt;
    const auto id = addClass(workspace, *name);
    if (id) workspace.session().selectClass(*id);
    return id;
}

std::optional<ClassId> ensureCurrentClass(const ToolContext& context, const QString& suggestedName) {
    const auto current = context.workspace.session().currentClass();
    return current ? current : askForNewClass(context, suggestedName);
}

void askToRenameClass(const ToolContext& context, ClassId id) {
    const std::string oldName = context.workspace.session().settings().findClass(id)->name;
    const auto name = askForClassName(context, ClassDialogs::tr("Rename Class"), QString::fromStdString(oldName));
    if (!name || *name == oldName) return;
    context.workspace.editor().commitSettingsChange(
        ClassDialogs::tr("Rename class"),
        [id, name = *name](ProjectSettings& settings) { settings.renameClass(id, name); },
        [id, oldName](ProjectSettings& settings) { settings.restoreName(id, oldName); });
}

void askToRecolorClass(const ToolContext& context, ClassId id) {
    const Rgb oldColor = context.workspace.session().settings().findClass(id)->color;
    const QColor color =
        QColorDialog::getColor(toQColor(oldColor), &context.rootWidget, ClassDialogs::tr("Colour of the Class"));
    if (color.isValid()) recolorClass(context.workspace, id, fromQColor(color));
}

void askToRemoveClass(const ToolContext& context, ClassId id) {
    const ClassTable classes = context.workspace.session().settings().classes;
    const int classIndex = findClassIndexById(classes, id).value_or(0);
    auto* replacementCombo = new QComboBox;
    replacementCombo->setAccessibleName(ClassDialogs::tr("Where its pixels go"));
    replacementCombo->addItem(ClassDialogs::tr("Erase them"), int{unpaintedId});
    replacementCombo->addItem(ClassDialogs::tr("Mark them to be ignored"), int{ignoreId});
    addClassChoices(*replacementCombo, classes, ClassDialogs::tr("Merge into %1"), id);
    const QString question =
        ClassDialogs::tr("\"%1\" will leave the project.\nWhere do its pixels go, in every image?");
    QDialog dialog(&context.rootWidget);
    if (!execOkCancelDialog(
            dialog, ClassDialogs::tr("Merge or Delete Class"),
            {makePlainLabel({}, question.arg(QString::fromStdString(classes[classIndex].name))), replacementCombo})) {
        return;
    }
    retireClass(context.workspace, id, static_cast<ClassId>(replacementCombo->currentData().toInt()));
}

void askForClassMapping(const ToolContext& context, const ClassTable& modelClasses) {
    ProjectSettings unmappedSettings = context.workspace.session().settings();
    const auto oldMapping = std::exchange(unmappedSettings.classMapping, {});
    auto* formWidget = new QWidget;
    auto* form = new QFormLayout(formWidget);
    std::map<std::string, QComboBox*> comboBoxes;
    for (const ClassInfo& info : modelClasses) {
        auto* comboBox = comboBoxes[info.name] = new QComboBox;
        comboBox->setObjectName(QString::fromStdString(info.name));
        const ClassInfo* match =
            unmappedSettings.findClass(unmappedSettings.mapModelClass(info.name).value_or(unpaintedId));
        comboBox->addItem(match != nullptr ? ClassDialogs::tr("By name: %1").arg(QString::fromStdString(match->name))
                                           : ClassDialogs::tr("By name: added when first accepted"));
        comboBox->addItem(ClassDialogs::tr("Leave out"), int{unpaintedId});
        addClassChoices(*comboBox, unmappedSettings.classes, "%1");
        if (oldMapping.contains(info.name))
            comboBox->setCurrentIndex(
                std::max(0, comboBox->findData(int{unmappedSettings.computeIdRemap()[oldMapping.at(info.name)]})));
        form->addRow(makePlainLabel({}, QString::fromStdString(info.name)), comboBox);
    }
    auto* scrollArea = new QScrollArea;
    scrollArea->setWidget(formWidget);
    scrollArea->setWidgetResizable(true);
    QDialog dialog(&context.rootWidget);
    dialog.resize(460, 520);
    if (!execOkCancelDialog(
            dialog, ClassDialogs::tr("The Model's Classes"),
            {makePlainLabel({}, ClassDialogs::tr("Where each of the model's classes goes when you accept it:")),
             scrollArea})) {
        return;
    }

    auto newMapping = oldMapping;
    for (const auto& [name, comboBox] : comboBoxes) {
        newMapping.erase(name);
        if (comboBox->currentData().isValid()) newMapping[name] = static_cast<ClassId>(comboBox->currentData().toInt());
    }
    context.workspace.editor().commitSettingsChange(
        ClassDialogs::tr("Map classes"),
        [newMapping](ProjectSettings& settings) { settings.classMapping = newMapping; },
        [oldMapping](ProjectSettings& settings) { settings.classMapping = oldMapping; });
}

}  // namespace dn::ui
