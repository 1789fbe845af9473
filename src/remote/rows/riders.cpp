#include "remote/rows/riders.h"

#include <algorithm>

#include "remote/connections/waiting.h"
#include "remote/rows/stream.h"

namespace braid::remote {

// Has no destructor: a reset callback of its memory context lets go of the carrier.
struct Rider {
    Endpoint endpoint;
    Statement statement;
    std::shared_ptr<Job>* carrier; // the read that took it along
    Stream* stream;                // if it was sent by itself
    MemoryContextCallback callback;
};

namespace {

std::vector<Rider*> waiting;

void release(void* argument) {
    auto* rider = static_cast<Rider*>(argument);
    std::erase(waiting, rider);
    delete std::exchange(rider->carrier, nullptr);
}

void await_carrier(Job& carrier) {
    const bool was_demanded = std::exchange(carrier.is_demanded, true);
    wait_until([&] { return carrier.rider_answer || carrier.is_finished(); });
    carrier.is_demanded = was_demanded;
}

bool read_own_stream(const Rider& rider, Vec<pg::TextRow>& rows) {
    if (rider.stream == nullptr || has_failed(rider.stream))
        return false;
    Vec<Datum> values = rider.statement.columns.map([](const ResultColumn&) { return Datum{}; });
    Vec<bool> nulls = rider.statement.columns.map([](const ResultColumn&) { return true; });
    while (next_row(rider.stream, values.begin(), nulls.begin())) {
        rows.push({});
        for (int column = 0; column < values.size(); ++column)
            rows.back().push(nulls[column] ? "" : TextDatumGetCString(values[column]));
    }
    return true;
}

} // namespace

Rider* add_rider(Endpoint endpoint, Text sql, int width) {
    Rider* rider = make<Rider>(endpoint, Statement{.sql = sql});
    while (rider->statement.columns.size() < width)
        rider->statement.columns.push({TEXTOID, -1, nullptr});
    rider->callback = {release, rider, nullptr};
    MemoryContextRegisterResetCallback(CurrentMemoryContext, &rider->callback);
    pg::entry([&] { waiting.push_back(rider); });
    return rider;
}

void board_rider(Endpoint endpoint, const std::shared_ptr<Job>& job) {
    const auto found = std::ranges::find(waiting, endpoint, &Rider::endpoint);
    if (found == waiting.end())
        return;
    Rider* rider = *found;
    job->rider_sql = rider->statement.sql;
    job->rider_width = rider->statement.columns.size();
    rider->carrier = new std::shared_ptr<Job>(job);
    waiting.erase(found);
}

bool has_left(const Rider* rider) {
    return rider->carrier != nullptr;
}

void send_by_itself(Rider* rider, Followers followers) {
    release(rider);
    rider->statement.is_alone = followers == Followers::none;
    rider->statement.locks_rows = followers == Followers::writes;
    rider->statement.leads_reads = true;
    rider->stream = open(rider->endpoint, rider->statement);
}

bool await_answer(Rider* rider, Vec<pg::TextRow>& rows) {
    if (rider->carrier == nullptr)
        return read_own_stream(*rider, rows);
    Job& carrier = **rider->carrier;
    pg::entry([&] { await_carrier(carrier); });
    if (!carrier.rider_answer)
        return false;
    for (const std::vector<std::string>& row : *carrier.rider_answer) {
        rows.push({});
        for (const std::string& field : row)
            rows.back().push(pstrdup(field.c_str()));
    }
    return true;
}

} // namespace braid::remote
