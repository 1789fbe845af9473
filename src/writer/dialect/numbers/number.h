// A numeric as the engine computes it, and the conversions between its forms.
#pragma once

#include "writer/dialect/numbers/form.h"
#include "writer/dialect/numbers/written.h"

namespace braid {

struct Number {
    NumberForm form;
    Expr* value;           // written; NULL if the number is
    Expr* scale = nullptr; // counts only in the scaled form, and only if there is a value
    bool is_literal = false;
    Expr* given = nullptr; // the column that a wide number is made of, in whatever type the table has for it
};

// Of a constant of an integer type or numeric.
Number number_of(const Const* constant);
// The result of one of Braid's functions.
Number wide_number(Text form, const Vec<Expr*>& arguments);

// In any form that Braid's functions read. The second may lack the display scale.
Expr* as_argument(const Number& number);
Expr* as_bare_argument(const Number& number);
// In a form that the hub reads.
Expr* as_result(const Number& number);
Expr* as_wide(const Number& number);
// For grouping and sorting: the same for equal numbers.
Expr* as_key(const Number& number);
Expr* display_scale(const Number& number);

Expr* cast_to_decimal(Expr* value, int digits, int scale);
// The value alone, at the scale of a form that holds it and is not wide.
Expr* as_decimal(const Number& number, NumberForm form);
// Values that the engine can compare with each other.
Vec<Expr*> as_comparable(const Vec<Number>& numbers);

// As one value, for a column that has this form, and back. A scaled number becomes a struct.
Expr* as_carried(const Number& number, NumberForm form);
Number from_carried(Expr* value, NumberForm form);

} // namespace braid
