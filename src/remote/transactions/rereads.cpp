#include "remote/transactions/rereads.h"

#include "remote/connections/pool.h"
#include "remote/connections/waiting.h"
#include "remote/rows/stream.h"

namespace braid::remote {
namespace {

// Of a result that the hub did not read to its end, only the beginning counts.
bool gives_same_rows(Connection& connection, const LooseRead& read) {
    const Digest& first = *read.digest;
    if (!first.is_of_whole_result && first.rows == 0)
        return true;
    const auto job = std::make_shared<Job>();
    job->scope = Request::shielded;
    job->work = read.work->copy();
    job->digest = std::make_shared<Digest>();
    job->is_demanded = true;
    Digest& second = *job->digest;
    if (!first.is_of_whole_result)
        second.most_rows = first.rows;

    const std::unique_ptr<Job, void (*)(Job*)> running(job.get(), [](Job* reread) { let_go(*reread); });
    connection.submit(job);
    wait_until([&] {
        job->rows.clear();
        return job->is_finished() || second.rows == second.most_rows;
    });
    if (job->error && second.rows < second.most_rows)
        throw pg::Error(*job->error);
    return second.rows == first.rows && second.sum == first.sum;
}

void require_agreement(Connection& connection, Guest& guest) {
    if (guest.loose_reads.size() <= guest.agreed_reads)
        return;
    const auto behind_all_reads = connection.submit_steps({}, true);
    wait_for(*behind_all_reads);
    if (behind_all_reads->error)
        throw pg::Error(*behind_all_reads->error);
    for (size_t index = 0; index + 1 < guest.loose_reads.size(); ++index)
        if (!gives_same_rows(connection, guest.loose_reads[index]))
            throw pg::Error(ERRCODE_T_R_SERIALIZATION_FAILURE,
                            "could not read one state of server \"" + connection.login().server_name + '"',
                            "Another session changed rows there between two reads of the statement.",
                            "Run the transaction again, read before writing to the server, or use REPEATABLE READ.");
    guest.agreed_reads = guest.loose_reads.size();
}

} // namespace

void note_loose_read(Guest& guest, Job& job) {
    job.digest = std::make_shared<Digest>();
    guest.loose_reads.push_back({job.work->copy(), job.digest});
}

void require_agreeing_reads(const SnapshotData* snapshot) {
    for (Connection& connection : connections())
        for (Guest& guest : connection.transaction.guests)
            if (guest.statement.is_for(snapshot))
                require_agreement(connection, guest);
}

void require_agreeing_reads(Connection& writer) {
    for (Guest& guest : writer.transaction.guests)
        if (guest.statement.is_running())
            require_agreement(writer, guest);
}

} // namespace braid::remote
