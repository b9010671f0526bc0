#include "ui/features/objects/attribute_editor.h"

#include <QCheckBox>
#include <QComboBox>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>

#include "ui/common/formatting.h"
#include "ui/common/widgets/widget_utils.h"
#include "ui/document/selection_edits.h"
#include "ui/features/objects/attribute_text.h"

namespace dn::ui {
namespace {

/// A check box that displays a mixed state, which a click leaves and never enters.
class MixedCheckBox : public QCheckBox {
protected:
    void nextCheckState() override { setCheckState(checkState() == Qt::Checked ? Qt::Unchecked : Qt::Checked); }
};

std::optional<AttributeValue> findOwnValue(const ObjectRecord& object, const std::string& name) {
    const auto entry = object.attributes.find(name);
    return entry != object.attributes.end() ? std::optional(entry->second) : std::nullopt;
}

template <class Predicate>
Qt::CheckState computeCheckState(const std::vector<ObjectPtr>& objects, Predicate isChecked) {
    const auto count = std::ranges::count_if(objects, isChecked);
    return count == 0 ? Qt::Unchecked : count == std::ssize(objects) ? Qt::Checked : Qt::PartiallyChecked;
}

}  // namespace

AttributeEditor::AttributeEditor(Workspace& workspace) : workspace_(workspace) {
    setObjectName("attributeEditor");
    setFrameShape(QFrame::NoFrame);
    setFocusPolicy(Qt::NoFocus);
    setWidgetResizable(true);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Maximum);
    // Deferred, because a refresh may submit an edit, or delete the control whose signal caused it.
    refreshTimer_.setSingleShot(true);
    connect(&refreshTimer_, &QTimer::timeout, this, &AttributeEditor::refresh);
    connect(&workspace.selection(), &ObjectSelection::changed, &refreshTimer_, qOverload<>(&QTimer::start));
    connect(&workspace.session(), &ProjectSession::settingsChanged, &refreshTimer_, qOverload<>(&QTimer::start));
    connect(&workspace.navigator(), &ImageNavigator::aboutToLeaveDocument, this, [this] {
        commitTypedText();
        objects_.clear();
    });
    rebuildForm();
    hide();
}

QSize AttributeEditor::sizeHint() const {
    return {0, std::min(widget()->sizeHint().height(), 8 * fontMetrics().height())};
}

std::vector<AttributeEditor::Field> AttributeEditor::listFields() const {
    const ProjectSettings& settings = workspace_.session().settings();
    const ClassLookupTable<ClassId> idRemap = settings.computeIdRemap();
    std::set<ClassId> classIds;
    std::map<std::string, AttributeType> ownTypes;
    for (const ObjectPtr& object : objects_) {
        classIds.insert(idRemap[object->classId]);
        for (const auto& [name, value] : object->attributes) ownTypes.try_emplace(name, getValueType(value));
    }
    std::vector<Field> fields;
    if (!classIds.empty() && settings.attributes.contains(*classIds.begin())) {
        for (const AttributeDefinition& definition : settings.attributes.at(*classIds.begin())) {
            const auto isDeclared = [&](ClassId id) {
                return settings.attributes.contains(id) &&
                       std::ranges::contains(settings.attributes.at(id), definition);
            };
            if (!std::ranges::all_of(classIds, isDeclared)) continue;
            fields.push_back({definition});
            ownTypes.erase(definition.name);
        }
    }
    for (const auto& [name, type] : ownTypes) fields.push_back({{name, type}, false});
    return fields;
}

void AttributeEditor::refresh() {
    commitTypedText();
    objects_ = workspace_.selection().objects();
    setVisible(!objects_.empty());
    if (std::vector<Field> fields = listFields(); fields != fields_) {
        fields_ = std::move(fields);
        rebuildForm();
    }
    for (std::size_t index = 0; index < fields_.size(); ++index)
        showValue(fields_[index].definition, *controls_[index]);
    crowdCheckBox_->setCheckState(computeCheckState(objects_, &ObjectRecord::isCrowd));
}

void AttributeEditor::rebuildForm() {
    constexpr int maxLabelWidth = 120;
    auto* page = new QWidget;
    auto* form = new QFormLayout(page);
    form->setContentsMargins(2, 2, 2, 2);
    form->setVerticalSpacing(3);
    controls_.clear();
    for (const Field& field : fields_) {
        const QString name = QString::fromStdString(field.definition.name);
        QWidget* control = controls_.emplace_back(createControl(field.definition));
        control->setObjectName("attribute." + name);
        control->setAccessibleName(name);
        control->setToolTip(escapeToolTip(field.isDeclared ? name : tr("%1 (not declared by the class)").arg(name)));
        QLabel* label = makePlainLabel({}, fontMetrics().elidedText(name, Qt::ElideRight, maxLabelWidth));
        label->setWordWrap(false);
        label->setToolTip(control->toolTip());
        if (!field.isDeclared) label->setProperty("role", "quiet");
        form->addRow(label, control);
    }
    crowdCheckBox_ = new MixedCheckBox;
    crowdCheckBox_->setObjectName("crowd");
    crowdCheckBox_->setToolTip(tr("The mask covers a group of objects, as COCO's iscrowd"));
    form->addRow(tr("Crowd"), crowdCheckBox_);
    connect(crowdCheckBox_, &QCheckBox::clicked, this, [this](bool isCrowd) {
        updateObjects(workspace_, objects_, tr("Set attribute"),
                      [isCrowd](ObjectRecord& object) { object.isCrowd = isCrowd; });
        refreshTimer_.start();
    });
    if (QWidget* oldPage = takeWidget()) oldPage->deleteLater();
    setWidget(page);
    updateGeometry();
}

QWidget* AttributeEditor::createControl(const AttributeDefinition& definition) {
    if (definition.type == AttributeType::flag) {
        auto* checkBox = new MixedCheckBox;
        connect(checkBox, &QCheckBox::clicked, this,
                [this, name = definition.name](bool isSet) { setValue(name, isSet); });
        return checkBox;
    }
    if (definition.type == AttributeType::choice) {
        auto* comboBox = new QComboBox;
        comboBox->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
        connect(comboBox, &QComboBox::activated, this, [this, definition](int index) {
            if (index == 0) return setValue(definition.name, std::nullopt);
            if (index <= std::ssize(definition.choices)) setValue(definition.name, definition.choices[index - 1]);
        });
        return comboBox;
    }
    auto* lineEdit = new QLineEdit;
    connect(lineEdit, &QLineEdit::textEdited, this,
            [this, definition](const QString& text) { typedText_ = {definition, text}; });
    connect(lineEdit, &QLineEdit::editingFinished, this, &AttributeEditor::commitTypedText);
    return lineEdit;
}

void AttributeEditor::showValue(const AttributeDefinition& definition, QWidget& control) const {
    const auto getValue = [&definition](const ObjectPtr& object) { return findOwnValue(*object, definition.name); };
    const auto value = objects_.empty() ? std::nullopt : getValue(objects_.front());
    const bool isMixed =
        std::ranges::any_of(objects_, [&](const ObjectPtr& object) { return getValue(object) != value; });
    const QString text = value && !isMixed ? formatAttributeValue(*value) : QString();
    const QString defaultText =
        definition.defaultValue ? tr("%1 (default)").arg(formatAttributeValue(*definition.defaultValue)) : QString();
    if (auto* checkBox = qobject_cast<QCheckBox*>(&control)) {
        checkBox->setCheckState(computeCheckState(objects_, [&](const ObjectPtr& object) {
            return getValue(object).value_or(definition.defaultValue.value_or(false)) == AttributeValue(true);
        }));
        checkBox->setText(value && !std::holds_alternative<bool>(*value) ? escapeMnemonics(text) : QString());
    } else if (auto* comboBox = qobject_cast<QComboBox*>(&control)) {
        QStringList items{defaultText};
        for (const std::string& choice : definition.choices) items << QString::fromStdString(choice);
        const QString currentText = isMixed ? tr("(several values)") : text;
        if ((value || isMixed) && items.lastIndexOf(currentText) <= 0) items << currentText;
        comboBox->clear();
        comboBox->addItems(items);
        comboBox->setCurrentIndex(value || isMixed ? static_cast<int>(items.lastIndexOf(currentText)) : 0);
    } else if (auto* lineEdit = qobject_cast<QLineEdit*>(&control)) {
        if (lineEdit->text() != text) lineEdit->setText(text);
        lineEdit->setPlaceholderText(isMixed ? tr("(several values)") : defaultText);
    }
}

void AttributeEditor::commitTypedText() {
    const auto typedText = std::exchange(typedText_, std::nullopt);
    if (!typedText) return;
    const auto& [definition, text] = *typedText;
    const auto value = parseAttributeText(text, definition.type);
    if (value || text.isEmpty()) return setValue(definition.name, value);
    emit workspace_.statusMessage(
        tr("Not changed: \"%1\" must be a number, got \"%2\".").arg(QString::fromStdString(definition.name), text));
    refreshTimer_.start();
}

void AttributeEditor::setValue(const std::string& name, const std::optional<AttributeValue>& value) {
    updateObjects(workspace_, objects_, tr("Set attribute"), [name, value](ObjectRecord& object) {
        object.attributes.erase(name);
        if (value) object.attributes.emplace(name, *value);
    });
    refreshTimer_.start();  // Restores the control if the edit was refused.
}

}  // namespace dn::ui
