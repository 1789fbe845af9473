// A rider is a small query that travels with the next read of a table at its endpoint. It runs just before that read,
// in the same transaction, and in the same flight if the driver can. These functions raise ordinary PostgreSQL errors.
#pragma once

#include <memory>

#include "pg/spi.h"
#include "remote/remote.h"

namespace braid::remote {

struct Rider;

// The query yields `width` columns of text. The rider lasts as long as the current memory context.
Rider* add_rider(Endpoint endpoint, Text sql, int width);

// Whether a read has taken it along.
bool has_left(const Rider* rider);

// What is yet to come at the endpoint. Reads share the rider's snapshot, and writes its transaction and so its locks.
enum class Followers { none, reads, writes };

// Sends it without waiting for a read.
void send_by_itself(Rider* rider, Followers followers);

// NULL comes as an empty text. False if the rider was never sent, or the source failed or is out of reach.
bool await_answer(Rider* rider, Vec<pg::TextRow>& rows);

struct Job;

// Gives a read that is about to be submitted the rider that waits for its endpoint, if there is one. Throws.
void board_rider(Endpoint endpoint, const std::shared_ptr<Job>& job);

} // namespace braid::remote
