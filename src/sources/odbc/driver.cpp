#include "sources/odbc/driver.h"

#include <map>

#include "dialects/known.h"
#include "remote/connections/server_state.h"
#include "sources/odbc/address.h"
#include "sources/odbc/key_ranges.h"
#include "sources/odbc/loader.h"
#include "sources/odbc/session.h"
#include "sources/odbc/work.h"
#include "sources/postgres/traits.h"
#include "sources/postgres/transactions.h"

extern "C" {
#include <utils/plancache.h>
}

namespace braid::odbc {
namespace {

class Driver : public remote::Driver {
public:
    std::unique_ptr<remote::Session> connect(const remote::Login& login) override {
        return open_session(login, [known = knowledge_of(login), state = state_of(login)](const auto& found) {
            state->dialect = &found;
            if (known->was_guessed && known->dialect != &found)
                ResetPlanCache();
            known->dialect = &found;
            known->is_detected = true;
            known->was_guessed = false;
        });
    }

    std::unique_ptr<remote::Work> prepare(const remote::Login& login, const remote::Statement& statement,
                                          const Vec<Vec<remote::Parameter>>& parameter_sets, bool writes) override {
        return make_work(planned_dialect(login), statement, parameter_sets, writes);
    }

    std::unique_ptr<remote::Loader> begin_load(const remote::Login& login, const remote::LoadTarget& target) override {
        return make_loader(planned_dialect(login), target);
    }

    const dialects::Dialect* dialect(const remote::Login& login, bool may_guess) override {
        Knowledge& known = *knowledge_of(login);
        if (known.is_detected)
            return known.dialect;
        if (const dialects::Dialect* seen_by_others = state_of(login)->dialect)
            known.dialect = seen_by_others;
        known.was_guessed |= may_guess;
        return may_guess ? known.dialect : nullptr;
    }

    bool has_snapshots() const override { return true; }
    const remote::Traits& traits() const override { return libpq::traits(); }

    remote::Habits habits(const remote::Login& login) const override {
        const dialects::Dialect* dialect = remote::known_dialect(login, false);
        if (dialect == nullptr)
            return {};
        return dialect->is_postgres ? libpq::habits
                                    : remote::Habits{.has_isolation_levels = dialect->isolation != nullptr};
    }

    Vec<remote::Statement> split_scan(remote::Endpoint endpoint, const remote::Statement& statement,
                                      const catalog::RemoteTable& table) const override {
        return split_by_keys(endpoint, statement, table);
    }

private:
    struct Knowledge {
        std::vector<std::pair<std::string, std::string>> options; // under which it holds
        const dialects::Dialect* dialect;
        bool is_detected;
        bool was_guessed = false;
    };

    // MariaDB's driver also serves MySQL, and PostgreSQL's those who speak its protocol.
    const std::shared_ptr<Knowledge>& knowledge_of(const remote::Login& login) {
        std::shared_ptr<Knowledge>& known = by_mapping_[login.mapping];
        if (known == nullptr || known->options != login.options) {
            const Library library = library_of(login);
            known = std::make_shared<Knowledge>(Knowledge{login.options,
                                                          library == Library::mariadb    ? &dialects::mariadb
                                                          : library == Library::mysql    ? &dialects::mysql
                                                          : library == Library::sqlite   ? &dialects::sqlite
                                                          : library == Library::postgres ? &dialects::postgresql
                                                                                         : nullptr,
                                                          false});
        }
        return known;
    }

    static remote::ServerState* state_of(const remote::Login& login) {
        return pg::call([&] { return &remote::state_of(login.server); });
    }

    static const dialects::Dialect& planned_dialect(const remote::Login& login) {
        const dialects::Dialect* dialect = remote::known_dialect(login, true);
        return dialect != nullptr ? *dialect : dialects::generic;
    }

    std::map<Oid, std::shared_ptr<Knowledge>> by_mapping_;
};

} // namespace

remote::Driver& driver() {
    static Driver instance;
    return instance;
}

} // namespace braid::odbc
