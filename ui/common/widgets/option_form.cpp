#include "ui/common/widgets/option_form.h"

#include <QCheckBox>
#include <QComboBox>
#include <QCoreApplication>
#include <QEvent>
#include <QFileInfo>
#include <QFormLayout>
#include <QLineEdit>
#include <QScopedValueRollback>
#include <QSpinBox>
#include <array>

#include "ui/common/formatting.h"

namespace dn::ui {
namespace {

/// Marks these choice values for translation. All other choices are proper names and are not translated.
[[maybe_unused]] constexpr std::array translatableChoices{
    QT_TRANSLATE_NOOP("Choice", "auto"),     QT_TRANSLATE_NOOP("Choice", "none"),
    QT_TRANSLATE_NOOP("Choice", "model"),    QT_TRANSLATE_NOOP("Choice", "edge-boxes"),
    QT_TRANSLATE_NOOP("Choice", "max"),      QT_TRANSLATE_NOOP("Choice", "sum"),
    QT_TRANSLATE_NOOP("Choice", "ensemble"), QT_TRANSLATE_NOOP("Choice", "boxes"),
    QT_TRANSLATE_NOOP("Choice", "image"),    QT_TRANSLATE_NOOP("Choice", "mean"),
    QT_TRANSLATE_NOOP("Choice", "product")};

/// Displays the shortest exact form of a value, such as 0.5 or 0.0001, instead of a fixed number of decimals.
class CompactDoubleSpinBox : public QDoubleSpinBox {
public:
    QString textFromValue(double value) const override {
        QLocale numberLocale = locale();
        numberLocale.setNumberOptions(QLocale::OmitGroupSeparator);
        return numberLocale.toString(value, 'f', QLocale::FloatingPointShortest);
    }
};

/// Ignores wheel events on a field without focus, so that the wheel scrolls the form instead of changing the value.
class UnfocusedWheelFilter : public QObject {
public:
    explicit UnfocusedWheelFilter(QWidget* field) : QObject(field) {
        field->setFocusPolicy(Qt::StrongFocus);
        field->installEventFilter(this);
    }

protected:
    bool eventFilter(QObject* field, QEvent* event) override {
        if (event->type() != QEvent::Wheel || static_cast<QWidget*>(field)->hasFocus()) return false;
        event->ignore();
        return true;
    }
};

QComboBox* makeChoiceComboBox(const std::vector<std::string>& choices) {
    auto* comboBox = new QComboBox;
    comboBox->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    comboBox->setMinimumContentsLength(10);
    for (const std::string& choice : choices) findOrAddChoice(*comboBox, choice);
    return comboBox;
}

}  // namespace

int findOrAddChoice(QComboBox& comboBox, const std::string& choice) {
    const QString value = QString::fromStdString(choice);
    if (comboBox.findData(value) >= 0) return comboBox.findData(value);
    if (const QFileInfo file(value); file.isAbsolute()) {
        // Paths often share a long prefix, so show only the file name unless another item already has it.
        comboBox.addItem(comboBox.findText(file.fileName()) < 0 ? file.fileName() : value, value);
        comboBox.setItemData(comboBox.count() - 1, escapeToolTip(value), Qt::ToolTipRole);
    } else {
        comboBox.addItem(QCoreApplication::translate("Choice", choice.c_str()), value);
    }
    return comboBox.findData(value);
}

OptionForm::OptionForm(const std::vector<Option>& options, QWidget* parent)
    : QWidget(parent), formLayout_(new QFormLayout(this)) {
    formLayout_->setContentsMargins({});
    formLayout_->setFieldGrowthPolicy(QFormLayout::AllNonFixedFieldsGrow);
    for (const Option& option : options) {
        QWidget* field = std::visit([&](const auto& value) { return makeField(option, value); }, option.value);
        new UnfocusedWheelFilter(field);
        field->setObjectName(QString::fromStdString(option.name));
        field->setToolTip(QString::fromStdString(option.help.text()));
        field->setAccessibleName(QString::fromStdString(option.label.text()));
        formLayout_->addRow(QString::fromStdString(option.label.text()), field);
    }
    refresh();
}

void OptionForm::refresh() {
    const QScopedValueRollback refreshGuard(refreshing_, true);
    for (const auto& updateField : fieldUpdaters_) updateField();
}

template <class T>
void OptionForm::storeValue(const Option& option, T* variable, const T& value) {
    if (refreshing_ || *variable == value) return;
    *variable = value;
    emit changed(QString::fromStdString(option.name));
}

QWidget* OptionForm::makeField(const Option& option, bool* value) {
    auto* checkBox = new QCheckBox;
    fieldUpdaters_.emplace_back([=] { checkBox->setChecked(*value); });
    connect(checkBox, &QCheckBox::toggled, this, [=, this](bool checked) { storeValue(option, value, checked); });
    return checkBox;
}

QWidget* OptionForm::makeField(const Option& option, int* value) {
    auto* spinBox = new QSpinBox;
    spinBox->setKeyboardTracking(false);
    spinBox->setRange(static_cast<int>(option.minValue), option.minValue < option.maxValue
                                                             ? static_cast<int>(option.maxValue)
                                                             : std::numeric_limits<int>::max());
    fieldUpdaters_.emplace_back([=] { spinBox->setValue(*value); });
    connect(spinBox, &QSpinBox::valueChanged, this, [=, this](int number) { storeValue(option, value, number); });
    return spinBox;
}

QWidget* OptionForm::makeField(const Option& option, double* value) {
    auto* spinBox = new CompactDoubleSpinBox;
    spinBox->setKeyboardTracking(false);
    spinBox->setDecimals(8);
    spinBox->setRange(option.minValue, option.minValue < option.maxValue ? option.maxValue : 1e9);
    spinBox->setSingleStep(spinBox->maximum() <= 1 ? 0.05 : 1);
    fieldUpdaters_.emplace_back([=] { spinBox->setValue(*value); });
    connect(spinBox, &QDoubleSpinBox::valueChanged, this,
            [=, this](double number) { storeValue(option, value, number); });
    return spinBox;
}

QWidget* OptionForm::makeField(const Option& option, std::string* value) {
    if (option.choices.empty()) {
        auto* lineEdit = new QLineEdit;
        fieldUpdaters_.emplace_back([=] { lineEdit->setText(QString::fromStdString(*value)); });
        connect(lineEdit, &QLineEdit::textChanged, this,
                [=, this](const QString& text) { storeValue(option, value, text.toStdString()); });
        return lineEdit;
    }
    QComboBox* comboBox = makeChoiceComboBox(option.choices);
    fieldUpdaters_.emplace_back([=] { comboBox->setCurrentIndex(findOrAddChoice(*comboBox, *value)); });
    connect(comboBox, &QComboBox::currentTextChanged, this, [=, this](const QString& text) {
        // Invalid if `text` was typed and matches no item.
        const QVariant choice = comboBox->itemData(comboBox->findText(text));
        storeValue(option, value, (choice.isValid() ? choice.toString() : text).toStdString());
    });
    return comboBox;
}

QWidget* OptionForm::makeField(const Option& option, const EnumField& field) {
    QComboBox* comboBox = makeChoiceComboBox(field.names());
    fieldUpdaters_.emplace_back([=] { comboBox->setCurrentIndex(findOrAddChoice(*comboBox, field.getName())); });
    connect(comboBox, &QComboBox::currentIndexChanged, this, [=, this] {
        const std::string name = comboBox->currentData().toString().toStdString();
        if (!refreshing_ && name != field.getName() && field.setName(name))
            emit changed(QString::fromStdString(option.name));
    });
    return comboBox;
}

}  // namespace dn::ui
