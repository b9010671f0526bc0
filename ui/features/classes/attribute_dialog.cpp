#include "ui/features/classes/attribute_dialog.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QCoreApplication>
#include <QDialog>
#include <QDialogButtonBox>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QScrollArea>
#include <QToolButton>
#include <cmath>

#include "ui/common/theme.h"
#include "ui/common/widgets/widget_utils.h"
#include "ui/document/class_edits.h"
#include "ui/features/objects/attribute_text.h"
#include "ui/shell/tool_context.h"

namespace dn::ui {
namespace {

/// The controls for one AttributeDefinition.
class DefinitionRow : public QWidget {
    Q_DECLARE_TR_FUNCTIONS(DefinitionRow)

public:
    explicit DefinitionRow(AttributeDefinition definition) : original_(std::move(definition)) {
        auto* row = new QHBoxLayout(this);
        row->setContentsMargins({});
        addField(*nameField_, "name", tr("Name"), QString::fromStdString(original_.name), 2);
        typeComboBox_->addItems({tr("Choice"), tr("Flag"), tr("Number"), tr("Text")});
        typeComboBox_->setToolTip(tr("Type"));
        typeComboBox_->setAccessibleName(tr("Type"));
        typeComboBox_->setCurrentIndex(std::to_underlying(original_.type));
        row->addWidget(typeComboBox_);
        QStringList choices;
        for (const std::string& choice : original_.choices) choices << QString::fromStdString(choice);
        addField(*choicesField_, "choices", tr("Choices, separated by commas"), choices.join(", "), 4);
        addField(*defaultField_, "default", tr("Default"),
                 original_.defaultValue ? formatAttributeValue(*original_.defaultValue) : QString(), 2);
        auto* removeButton = new QToolButton;
        removeButton->setIcon(loadThemedIcon("delete"));
        removeButton->setText(tr("Remove"));
        removeButton->setToolTip(tr("Remove the declaration. Objects keep their values."));
        row->addWidget(removeButton);
        connect(removeButton, &QToolButton::clicked, this, &QWidget::hide);
        const auto updateChoicesField = [this] {
            choicesField_->setEnabled(getType() == AttributeType::choice);
            choicesField_->setPlaceholderText(getType() == AttributeType::choice ? choicesField_->toolTip()
                                                                                 : QString());
        };
        connect(typeComboBox_, &QComboBox::currentIndexChanged, this, updateChoicesField);
        updateChoicesField();
        setFocusProxy(nameField_);
    }

    /// Throws Error for invalid input.
    AttributeDefinition parseDefinition() const {
        const QString name = nameField_->text();
        if (name.trimmed().isEmpty()) throw Error(tr("An attribute has no name.").toStdString());
        AttributeDefinition definition{
            name == QString::fromStdString(original_.name) ? original_.name : name.trimmed().toStdString(), getType()};
        if (definition.type == AttributeType::choice) {
            definition.choices = parseChoices();
            if (definition.choices.empty()) throw Error(tr("\"%1\" has no choices.").arg(name).toStdString());
        }
        const QString defaultText = defaultField_->text();
        if (defaultText.isEmpty()) return definition;
        definition.defaultValue = parseAttributeText(defaultText, definition.type);
        if (!isValidDefault(definition)) {
            const QStringList constraints{
                tr("one of its choices"), tr("true or false"), tr("a number from -1e9 to 1e9"), {}};
            throw Error(tr("The default of \"%1\" must be %2, got \"%3\".")
                            .arg(name, constraints[typeComboBox_->currentIndex()], defaultText)
                            .toStdString());
        }
        return definition;
    }

private:
    static bool isValidDefault(const AttributeDefinition& definition) {
        if (!definition.defaultValue) return false;
        if (const auto* number = std::get_if<double>(&*definition.defaultValue)) return std::abs(*number) <= 1e9;
        return definition.type != AttributeType::choice ||
               std::ranges::contains(definition.choices, std::get<std::string>(*definition.defaultValue));
    }

    AttributeType getType() const { return static_cast<AttributeType>(typeComboBox_->currentIndex()); }

    void addField(QLineEdit& field, const char* objectName, const QString& label, const QString& text, int stretch) {
        field.setObjectName(objectName);
        field.setText(text);
        field.setCursorPosition(0);
        field.setPlaceholderText(label);
        field.setToolTip(label);
        field.setAccessibleName(label);
        static_cast<QHBoxLayout*>(layout())->addWidget(&field, stretch);
    }

    std::vector<std::string> parseChoices() const {
        if (!choicesField_->isModified()) return original_.choices;  // An imported choice may contain a comma.
        std::vector<std::string> choices;
        for (const QString& text : choicesField_->text().replace(u'，', u',').split(',')) {
            const std::string choice = text.trimmed().toStdString();
            if (!choice.empty() && !std::ranges::contains(choices, choice)) choices.push_back(choice);
        }
        return choices;
    }

    AttributeDefinition original_;
    QLineEdit* nameField_ = new QLineEdit;
    QComboBox* typeComboBox_ = new QComboBox;
    QLineEdit* choicesField_ = new QLineEdit;
    QLineEdit* defaultField_ = new QLineEdit;
};

class AttributeDialog : public QDialog {
    Q_DECLARE_TR_FUNCTIONS(AttributeDialog)

public:
    AttributeDialog(QWidget& parent, const QString& className, const std::vector<AttributeDefinition>& definitions)
        : QDialog(&parent) {
        setWindowTitle(tr("Attributes"));
        resize(700, 340);
        auto* page = new QWidget;
        rowLayout_ = new QVBoxLayout(page);
        rowLayout_->addStretch();
        auto* scrollArea = new QScrollArea;
        scrollArea->setWidget(page);
        scrollArea->setWidgetResizable(true);
        scrollArea->setFocusPolicy(Qt::NoFocus);
        auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
        QPushButton* addButton = buttons->addButton(tr("&Add Attribute"), QDialogButtonBox::ResetRole);
        addButton->setObjectName("addAttribute");
        auto* column = new QVBoxLayout(this);
        column->addWidget(makePlainLabel({}, tr("The attributes of the objects of \"%1\":").arg(className)));
        column->addWidget(scrollArea, 1);
        column->addWidget(errorLabel_);
        column->addWidget(buttons);
        errorLabel_->setStyleSheet("color: " + getErrorColor().name());
        for (const AttributeDefinition& definition : definitions) addRow(definition);
        connect(addButton, &QPushButton::clicked, this, [this] { addRow({.type = AttributeType::choice}); });
        connect(buttons, &QDialogButtonBox::accepted, this, &AttributeDialog::acceptIfValid);
        connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    }

    const std::vector<AttributeDefinition>& definitions() const { return definitions_; }

private:
    void addRow(const AttributeDefinition& definition) {
        DefinitionRow* row = rows_.emplace_back(new DefinitionRow(definition));
        rowLayout_->insertWidget(rowLayout_->count() - 1, row);
        row->show();
        row->setFocus();
    }

    void acceptIfValid() {
        definitions_.clear();
        try {
            for (const DefinitionRow* row : rows_) {
                if (row->isHidden()) continue;
                AttributeDefinition definition = row->parseDefinition();
                if (std::ranges::contains(definitions_, definition.name, &AttributeDefinition::name))
                    throw Error(
                        tr("\"%1\" is declared twice.").arg(QString::fromStdString(definition.name)).toStdString());
                definitions_.push_back(std::move(definition));
            }
            accept();
        } catch (const Error& error) {
            errorLabel_->setText(QString::fromUtf8(error.what()));
        }
    }

    QVBoxLayout* rowLayout_;
    QLabel* errorLabel_ = makePlainLabel("error");
    std::vector<DefinitionRow*> rows_;  ///< A removed row is hidden.
    std::vector<AttributeDefinition> definitions_;
};

}  // namespace

void askForAttributes(const ToolContext& context, ClassId id) {
    const ProjectSettings& settings = context.workspace.session().settings();
    AttributeDialog dialog(context.rootWidget, QString::fromStdString(settings.findClass(id)->name),
                           getAttributeDefinitions(settings, id));
    if (dialog.exec() == QDialog::Accepted) declareAttributes(context.workspace, id, dialog.definitions());
}

}  // namespace dn::ui
