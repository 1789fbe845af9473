// braid.squarable. A variance is merged from sums of squares, and PostgreSQL rounds a product that has too many
// decimal places, which its own variance does not.

#include "pg/postgres.h"

extern "C" {
#include <utils/fmgrprotos.h>
#include <utils/numeric.h>
}

// Returns the sum of the values, which has as many decimal places as the longest of them.
BRAID_SQL_FUNCTION(braid_squarable) {
    constexpr int most_places_of_a_product = 16383, most_places = most_places_of_a_product / 2;
    const Numeric sum = PG_GETARG_NUMERIC(0);
    if (numeric_is_nan(sum) || numeric_is_inf(sum))
        PG_RETURN_NUMERIC(sum);
    if (DatumGetInt32(DirectFunctionCall1(numeric_scale, NumericGetDatum(sum))) > most_places)
        ereport(ERROR, errcode(ERRCODE_NUMERIC_VALUE_OUT_OF_RANGE),
                errmsg("cannot merge a variance of values with more than %d decimal places", most_places),
                errhint("Round the values, or give the aggregate an ORDER BY so that it is computed in one step."));
    PG_RETURN_NUMERIC(sum);
}
