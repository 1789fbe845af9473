// An update becomes a delete and an insert, which keeps the engine's scans quick.

#include "stored/live/apply.h"

#include "pg/types.h"
#include "remote/rows/row_decoder.h"
#include "stored/catalog/in_engine.h"
#include "stored/live/projection.h"
#include "stored/loading/engine_storage.h"

namespace braid::stored::live {
namespace {

using changes::Field;
using sources::RowEdit;

// The branch's number counts as one.
bool is_key_output(const Branch& branch, const std::vector<int>& key, int output) {
    const auto shows_key = [&](int input) { return branch.output_showing(input) == output; };
    return output == branch.outputs.size() || std::ranges::any_of(key, shows_key);
}

class Writer {
public:
    Writer(const Target& target, const Branch& branch, const std::vector<int>& key)
        : target_(target), branch_(branch), held_(pg::call([&] { return HeldRows(target.cache); })),
          table_(pg::call([&] { return held_.target(); })), projection_(pg::call([&] { return Projection(branch); })),
          decoder_(pg::call([&] { return remote::RowDecoder(projection_.input_columns(), [](int) { return true; }); })),
          row_context_(pg::call(
              [] { return AllocSetContextCreate(CurrentMemoryContext, "Braid change", ALLOCSET_DEFAULT_SIZES); })) {
        if (strstr(table_.table, target.location) == nullptr)
            throw Misfit{"it has been refreshed"};
        pg::call([&] { find_columns(key); });
    }

    int64 write(const NetEffect& effect) {
        const int64 carried = set_aside(effect);
        const int64 removed = remove_keys(effect) + remove_copies(effect);
        const int64 added = add_rows(effect);
        if (carried > 0)
            pg::call([&] {
                for (const Text sql : engine().edits->take_back(table_))
                    remote::execute(target_.engine, {.sql = sql}, remote::Purpose::housekeeping);
            });
        return carried + added - removed;
    }

private:
    // A load that is begun with its first row.
    struct Batch {
        remote::LoadTarget target;
        remote::Load* load = nullptr;
        int64 rows = 0;
    };

    void find_columns(const std::vector<int>& key) {
        for (int output = 0; output <= branch_.outputs.size(); ++output)
            is_key_output_.push(is_key_output(branch_, key, output));
        output_of_column_ = outputs_of_columns(held_.forms);
        key_columns_ = key_columns_of(branch_, key, held_.forms);
        inputs_of_output_ = branch_.outputs.map([](const Expr* output) { return inputs_of(output); });
        tested_inputs_ = inputs_of(list_from(branch_.conditions));
    }

    Batch batch_for(RowEdit edit) const {
        return {pg::call([&] { return engine().edits->target(edit, table_, key_columns_); })};
    }

    // What it allocates lasts until the next row.
    template <typename Body> auto for_row(Body body) {
        return pg::call([&] {
            MemoryContext caller = MemoryContextSwitchTo(row_context_);
            auto result = body();
            MemoryContextSwitchTo(caller);
            return result;
        });
    }

    void decode(std::string_view row) { decoder_.decode(row, projection_.input_values(), projection_.input_nulls()); }

    // False if the branch does not want it.
    bool compute(std::string_view row, const Vec<bool>* chosen = nullptr) {
        return for_row([&] {
            decode(row);
            const bool is_wanted = projection_.is_wanted();
            if (is_wanted && chosen != nullptr)
                projection_.compute(*chosen);
            else if (is_wanted)
                projection_.compute();
            return is_wanted;
        });
    }

    void compute_key(std::string_view key) {
        for_row([&] {
            decode(key);
            projection_.compute(is_key_output_);
            return true;
        });
    }

    // Adds the computed row to the fields that are to be sent, or just the key.
    void hold(bool is_whole) {
        sources::HeldRow row;
        if (!for_row([&] { return held_.try_to_hold(projection_.values.begin(), projection_.nulls.begin(), row); }))
            throw Misfit{"a new value does not fit the form in which its column is stored"};
        for (int column = 0; column < row.values.size(); ++column)
            if (is_whole || key_columns_.contains(column))
                add_field(row.values[column], row.nulls[column]);
    }

    void add_field(Datum value, bool is_null = false) {
        values_.push_back(value);
        nulls_.push_back(is_null ? 1 : 0);
    }

    void send(Batch& batch, int64 times = 1) {
        if (batch.load == nullptr)
            batch.load = pg::call(
                [&] { return remote::begin_load(target_.engine, batch.target, remote::Purpose::housekeeping); });
        for_row([&] {
            for (int64 time = 0; time < times; ++time)
                remote::load_row(batch.load, values_.data(), reinterpret_cast<const bool*>(nulls_.data()));
            return true;
        });
        batch.rows += times;
        values_.clear();
        nulls_.clear();
        MemoryContextReset(row_context_);
    }

    static int64 finish(const Batch& batch) {
        return batch.load == nullptr ? 0 : pg::call([&] { return remote::finish_load(batch.load); });
    }

    // The outputs that can be computed without the omitted fields. The others keep their values, so they must read
    // nothing else.
    Vec<bool> computable_outputs(const Fields& fields) {
        const auto is_omitted = [&](int input) { return fields[input].kind == Field::Kind::omitted; };
        const auto is_torn = [&](const Vec<int>& inputs) { return inputs.any(is_omitted) && !inputs.all(is_omitted); };
        if (tested_inputs_.any(is_omitted) || inputs_of_output_.any(is_torn))
            throw Misfit{"its view computes with a long value that the source has not sent"};
        return for_row(
            [&] { return inputs_of_output_.map([&](const Vec<int>& inputs) { return !inputs.any(is_omitted); }); });
    }

    // The new rows that keep a long value of their old ones, before those are removed.
    int64 set_aside(const NetEffect& effect) {
        std::optional<Batch> batch;
        Fields fields;
        for (const auto& [key, row] : effect.new_rows) {
            if (row.former_key.empty())
                continue;
            split_row(row.row, fields);
            const Vec<bool> is_computed = computable_outputs(fields);
            std::string known;
            for (const Field& field : fields)
                append_field(known, field.kind == Field::Kind::text ? field : Field{Field::Kind::null});
            if (!compute(known, &is_computed))
                continue;
            if (!batch)
                batch = begin_setting_aside();
            hold(true);
            for (const int output : output_of_column_)
                add_field(BoolGetDatum(output < is_computed.size() && !is_computed[output]));
            compute_key(row.former_key);
            hold(false);
            send(*batch);
        }
        if (batch && finish(*batch) != batch->rows)
            throw Misfit{"it lacks a long value that the source has not sent"};
        return batch ? batch->rows : 0;
    }

    Batch begin_setting_aside() const {
        pg::call([&] {
            remote::execute(target_.engine, {.sql = engine().edits->make_room(table_)}, remote::Purpose::housekeeping);
        });
        return batch_for(RowEdit::set_aside);
    }

    int64 remove_keys(const NetEffect& effect) {
        Batch batch = batch_for(RowEdit::remove_keys);
        for (const std::string& key : effect.removed_keys) {
            compute_key(key);
            hold(false);
            send(batch);
        }
        const int64 removed = finish(batch);
        // A row that the branch did not want was never there.
        if (removed > batch.rows || (removed < batch.rows && branch_.conditions.empty()))
            throw Misfit{"its rows have turned out to differ from the source's"};
        return removed;
    }

    int64 remove_copies(const NetEffect& effect) {
        Batch batch = batch_for(RowEdit::remove_copies);
        int64 copies = 0;
        for (const auto& [row, count] : effect.counts) {
            if (count >= 0 || !compute(row))
                continue;
            hold(true);
            add_field(Int64GetDatum(-count));
            send(batch);
            copies -= count;
        }
        if (finish(batch) != copies)
            throw Misfit{"its rows have turned out to differ from the source's"};
        return copies;
    }

    int64 add_rows(const NetEffect& effect) {
        Batch batch{table_};
        const auto add = [&](std::string_view row, int64 times) {
            if (times <= 0 || !compute(row))
                return;
            hold(true);
            send(batch, times);
        };
        for (const auto& [key, row] : effect.new_rows)
            add(row.row, row.former_key.empty() ? 1 : 0);
        for (const auto& [row, count] : effect.counts)
            add(row, count);
        return finish(batch);
    }

    const Target& target_;
    const Branch& branch_;
    HeldRows held_;
    remote::LoadTarget table_;
    Projection projection_;
    remote::RowDecoder decoder_;
    MemoryContext row_context_;

    Vec<bool> is_key_output_;
    Vec<int> key_columns_;
    Vec<int> output_of_column_;
    Vec<Vec<int>> inputs_of_output_;
    Vec<int> tested_inputs_;

    std::vector<Datum> values_;
    std::vector<char> nulls_;
};

} // namespace

Vec<int> outputs_of_columns(const Vec<catalog::Held>& forms) {
    Vec<int> outputs;
    for (int output = 0; output < forms.size(); ++output) {
        outputs.push(output);
        if (forms[output].has_second_column())
            outputs.push(output);
    }
    return outputs;
}

Vec<int> key_columns_of(const Branch& branch, const std::vector<int>& key, const Vec<catalog::Held>& forms) {
    const Vec<int> outputs = outputs_of_columns(forms);
    Vec<int> columns;
    for (int output = 0; output < forms.size(); ++output)
        if (is_key_output(branch, key, output))
            columns.push(outputs.index_of(output));
    return columns;
}

// After an error, the transaction's memory takes this along.
int64 apply(const Target& target, const Branch& branch, const std::vector<int>& key, const NetEffect& effect) {
    MemoryContext own =
        pg::call([] { return AllocSetContextCreate(CurTransactionContext, "Braid changes", ALLOCSET_DEFAULT_SIZES); });
    MemoryContext caller = MemoryContextSwitchTo(own);
    const int64 growth = Writer(target, branch, key).write(effect);
    MemoryContextSwitchTo(caller);
    pg::call([&] { MemoryContextDelete(own); });
    return growth;
}

} // namespace braid::stored::live
