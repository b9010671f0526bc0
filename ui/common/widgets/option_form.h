#pragma once

#include <QWidget>
#include <functional>
#include <vector>

#include "core/domain/option.h"

class QComboBox;
class QFormLayout;

namespace dn::ui {

/// Returns the row of `choice` in `comboBox`. If it is missing, it is first added with a translated label.
int findOrAddChoice(QComboBox& comboBox, const std::string& choice);

/// A form with one labeled row per option: a check box, spin box, combo box or line edit. Edits are written directly to
/// the option's variable, which must outlive the form. Each field's object name is its option's name.
class OptionForm : public QWidget {
    Q_OBJECT

public:
    explicit OptionForm(const std::vector<Option>& options, QWidget* parent = nullptr);

    /// Reloads the fields from the variables after an external change. Does not emit changed().
    void refresh();

    /// Lets the caller add custom rows.
    QFormLayout* formLayout() const { return formLayout_; }

    template <class Field = QWidget>
    Field* findField(const QString& name) const {
        return findChild<Field*>(name);
    }

signals:
    void changed(const QString& name);

private:
    QWidget* makeField(const Option& option, bool* value);
    QWidget* makeField(const Option& option, int* value);
    QWidget* makeField(const Option& option, double* value);
    QWidget* makeField(const Option& option, std::string* value);
    QWidget* makeField(const Option& option, const EnumField& field);

    template <class T>
    void storeValue(const Option& option, T* variable, const T& value);

    QFormLayout* formLayout_;
    std::vector<std::function<void()>> fieldUpdaters_;
    bool refreshing_ = false;
};

}  // namespace dn::ui
