// What differs between PostgreSQL versions in how the hub's client has logged in.
#pragma once

#include "pg/text.h"

#if PG_VERSION_NUM >= 180000
extern "C" {
#include <common/base64.h>
#include <libpq/libpq-be.h>
}
#endif

namespace braid::pg {

struct ScramKeys {
    Text client;
    Text server;
};

// In base64, as libpq takes them. Null unless the client used SCRAM and the hub, from version 18, has kept them.
inline ScramKeys scram_keys() {
#if PG_VERSION_NUM >= 180000
    const auto encoded = [](const uint8* key) {
        const int length = pg_b64_enc_len(SCRAM_MAX_KEY_LEN);
        auto* text = static_cast<char*>(palloc0(length + 1));
        return pg_b64_encode(key, SCRAM_MAX_KEY_LEN, text, length) < 0 ? nullptr : text;
    };
    if (MyProcPort != nullptr && MyProcPort->has_scram_keys)
        return {encoded(MyProcPort->scram_ClientKey), encoded(MyProcPort->scram_ServerKey)};
#endif
    return {};
}

} // namespace braid::pg
