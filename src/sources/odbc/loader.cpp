#include "sources/odbc/loader.h"

#include "sources/odbc/work.h"

extern "C" {
#include <mb/pg_wchar.h>
}

namespace braid::odbc {
namespace {

// Well under any source's limit on one statement.
constexpr size_t insert_bytes = size_t{256} << 10;

class Loader : public remote::Loader {
public:
    Loader(const dialects::Dialect& dialect, const remote::LoadTarget& target)
        : dialect_(dialect), target_(target), head_(in_utf8(pg::call([&] {
              return concat("INSERT INTO ", target.table, " (", join_text(target.column_names, ", "), ") VALUES ");
          }))) {}

    void add_row(const Datum* values, const bool* nulls) override {
        const Text row = pg::call([&] {
            StringInfo sql = makeStringInfo();
            for (int index = 0; index < target_.columns.size(); ++index) {
                const remote::ResultColumn& column = target_.columns[index];
                appendStringInfoString(sql, index == 0 ? "(" : ", ");
                appendStringInfoString(
                    sql, remote::stored_literal(dialect_, {column.type, values[index], nulls[index]}, column.name));
            }
            return GetDatabaseEncoding() == PG_UTF8 ? sql->data : pg_server_to_any(sql->data, sql->len, PG_UTF8);
        });
        if (statements_.empty() || rows_ == dialect_.rows_per_insert || statements_.back().size() > insert_bytes) {
            statements_.push_back(head_);
            rows_ = 0;
        }
        const size_t before = statements_.back().size();
        statements_.back().append(rows_ > 0 ? ", " : "").append(row).push_back(')');
        ++rows_;
        bytes_ += statements_.back().size() - before;
    }

    size_t pending_bytes() const override { return bytes_; }

    std::unique_ptr<remote::Work> take_part() override {
        auto work = std::make_unique<Work>();
        work->script = std::make_shared<Script>(Script{&dialect_, std::exchange(statements_, {})});
        bytes_ = 0;
        return work;
    }

private:
    const dialects::Dialect& dialect_;
    const remote::LoadTarget& target_;
    std::string head_;
    std::vector<std::string> statements_;
    int rows_ = 0; // in the last statement
    size_t bytes_ = 0;
};

} // namespace

std::unique_ptr<remote::Loader> make_loader(const dialects::Dialect& dialect, const remote::LoadTarget& target) {
    return std::make_unique<Loader>(dialect, target);
}

} // namespace braid::odbc
