// What the driver asks of Trino. Each piece of work is made on the backend's thread and run on another.
#pragma once

#include <map>

#include "sources/trino/loads.h"

namespace braid::trino {

// What a session keeps between requests. One thread at a time uses it.
struct Source {
    explicit Source(const Target& target) : client(target) {}

    Client client;
    HeldRows held;
    std::map<std::string, Shape> shapes; // of tables that turned out not to be as declared
};

struct Work : remote::Work {
    // Returns the rows changed by each statement. Holds nothing of PostgreSQL's.
    std::function<std::vector<int64>(Source&, const PageSink&)> run;
    bool writes = false;
};

std::unique_ptr<Work> make_work(const remote::Statement& statement, const Vec<Vec<remote::Parameter>>& parameter_sets,
                                bool writes);

std::unique_ptr<remote::Loader> make_loader(const remote::Login& login, const remote::LoadTarget& target);

} // namespace braid::trino
