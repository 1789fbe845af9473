#include "remote/rows/riders.h"

#include <algorithm>

#include "remote/connections/waiting.h"
#include "remote/questions.h"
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
    while (true) {
        const pg::TextRow row = next_texts(rider.stream, rider.statement.columns.size());
        if (row.empty())
            return true;
        rows.push(row.map([](Text field) { return field != nullptr ? field : ""; }));
    }
}

} // namespace

Rider* add_rider(Endpoint endpoint, Text sql, int width) {
    Rider* rider = make<Rider>(endpoint, text_query(sql, width));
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
    job->rider_sql = pg::call([&] { return rider->statement.sql.text(); });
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
