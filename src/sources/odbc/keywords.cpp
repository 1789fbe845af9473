#include "sources/odbc/keywords.h"

#include "catalog/address_syntax.h"

namespace braid::odbc {
namespace {

using catalog::Tls;

// Each list has a space around every word.
constexpr Text manager_keywords = " driver dsn filedsn savefile description dmenvattr dmconnattr dmstmtattr ";

constexpr Text shared_mysql_keywords =
    " server port socket database db uid user pwd password option initstmt charset plugin_dir use_mycnf interactive"
    " auto_reconnect no_prompt no_cache no_bigint sslkey sslcert sslca sslcapath sslcipher ";

constexpr Text mariadb_keywords =
    " options servername namedpipe tcpip conn_timeout read_timeout write_timeout trace forwardonly schemanoerror"
    " serverkey sslcrl sslcrlpath sslfp sslfplist tlspeerfp tlspeerfplist tlsversion tlskeypwd streamrs attr"
    " nolocalinfile nulliscurrent pscachesize maxcachekey preponclient edserver qtimeout pcallback rcallback ";

constexpr Text mysql_keywords =
    " pwd1 pwd2 pwd3 ssl-key ssl-cert ssl-ca ssl-capath ssl-cipher ssl-crl ssl-crlpath tls-versions no_tls_1_2"
    " no_tls_1_3 rsakey get_server_public_key default_auth enable_cleartext_plugin can_handle_exp_pwd"
    " authentication-kerberos-mode oci_config_file oci_config_profile openid-token-file webauthn_device_number"
    " opentelemetry load_data_local_dir enable_local_infile readtimeout writetimeout multi_host enable_dns_srv"
    " named_pipe compressed_proto big_packets found_rows no_ssps prefetch multi_statements forward_cursor"
    " dynamic_cursor no_default_cursor no_locale pad_space full_column_names ignore_space no_catalog no_schema safe"
    " no_transactions log_query auto_is_null zero_date_to_min min_date_to_zero no_date_overflow column_size_s32"
    " no_binary_result dflt_bigint_bind_str ";

constexpr Text sqlite_keywords = " database pwd timeout stepapi syncpragma notxn shortnames longnames nocreat nowchar"
                                 " fksupport journalmode loadext bigint jdconv oemcp tracefile ";

constexpr Text postgres_keywords =
    " server servername port database uid username pwd password pqopt readonly protocol connsettings fetch debug"
    " commlog logdir fakeoidindex showoidcolumn rowversioning showsystemtables unknownsizes maxvarcharsize"
    " maxlongvarcharsize usedeclarefetch textaslongvarchar unknownsaslongvarchar boolsaschar parse"
    " extrasystableprefixes lfconversion updatablecursors trueisminus1 byteaaslongvarbinary useserversideprepare"
    " lowercaseidentifier keepalivetime keepaliveinterval numericas optionalerrors batchsize ignoretimeout"
    " fetchrefcursors xaopt ";

// What both drivers of the MySQL family call the files and choices of TLS, by their plain keywords.
constexpr std::pair<Text, Text> tls_settings[] = {
    {"sslca", "SSLCA"},     {"sslrootcert", "SSLCA"}, {"serversslcert", "SSLCA"}, {"sslcapath", "SSLCAPATH"},
    {"sslcert", "SSLCERT"}, {"sslkey", "SSLKEY"},     {"sslcipher", "SSLCIPHER"},
};

bool lists(Text list, Text keyword) {
    return strchr(keyword, ' ') == nullptr && strcasestr(list, concat(" ", keyword, " ")) != nullptr;
}

// psqlODBC has a short form for each of its keywords, such as A6.
bool is_abbreviation(Text keyword) {
    return strlen(keyword) == 2 && strchr("ABCDabcd", keyword[0]) != nullptr;
}

bool is_own_keyword(Library library, Text keyword) {
    if (lists(manager_keywords, keyword))
        return true;
    switch (library) {
    case Library::mariadb:
        return lists(shared_mysql_keywords, keyword) || lists(mariadb_keywords, keyword);
    case Library::mysql:
        return lists(shared_mysql_keywords, keyword) || lists(mysql_keywords, keyword);
    case Library::sqlite:
        return lists(sqlite_keywords, keyword);
    case Library::postgres:
        return lists(postgres_keywords, keyword) || is_abbreviation(keyword);
    case Library::sqlserver: // of those that could be taken for another client's
        return lists(" encrypt trustservercertificate ", keyword);
    default:
        return true;
    }
}

// Null if the keyword is no such setting.
Text tls_setting(Library library, Text keyword) {
    if (!is_mysql_family(library))
        return nullptr;
    for (const auto& [plain, own] : tls_settings)
        if (same_text(catalog::plain_keyword(keyword), plain))
            return own;
    return nullptr;
}

void add_mode(KeywordReview& review, Library library) {
    constexpr Text mysql_modes[] = {nullptr,    "DISABLED",  "PREFERRED",      "PREFERRED",
                                    "REQUIRED", "VERIFY_CA", "VERIFY_IDENTITY"};
    const bool is_demanded = review.tls >= Tls::require;
    const bool verifies = review.tls >= Tls::verify_ca;
    if (review.tls == Tls::unsaid)
        return;
    if (library == Library::mysql)
        review.respelled.push({"SSLMODE", mysql_modes[static_cast<int>(review.tls)]});
    else if (library == Library::postgres)
        review.respelled.push({"SSLmode", catalog::sslmode_of(review.tls)});
    else if (!is_demanded)
        return;
    else if (library == Library::mariadb) // it cannot verify a certificate without its host
        review.respelled.append(Vec<catalog::AddressPart>{{"FORCETLS", "1"}, {"SSLVERIFY", verifies ? "1" : "0"}});
    else if (library == Library::sqlserver)
        review.respelled.append(
            Vec<catalog::AddressPart>{{"Encrypt", "yes"}, {"TrustServerCertificate", verifies ? "no" : "yes"}});
    else if (library == Library::sqlite)
        review.refusal = "TLS is demanded, but SQLite reads a file.";
    else
        review.refusal = "The option \"sslmode\" cannot be passed to this driver. Put the driver's own keywords for "
                         "TLS into \"connection_string\".";
}

} // namespace

bool are_keywords_known(Library library) {
    return library != Library::other && library != Library::sqlserver;
}

KeywordReview review_keywords(Library library, Text connection_string, Text sslmode) {
    const catalog::AddressSyntax syntax = catalog::read_keyword_list(connection_string ? connection_string : "");
    KeywordReview review{.refusal = are_keywords_known(library) ? syntax.error : nullptr};
    catalog::TlsWishes wishes;
    if (sslmode != nullptr)
        wishes.take("sslmode", sslmode);
    bool names_authority = false;
    for (const auto& [keyword, value] : syntax.parts) {
        const Text setting = tls_setting(library, keyword);
        const bool pins_certificate = lists(" sslfp sslfplist tlspeerfp tlspeerfplist ", keyword);
        review.must_encrypt |= (setting != nullptr || pins_certificate) && value[0] != '\0';
        review.has_unchecked_tls |= library == Library::other && catalog::sounds_like_tls(keyword);
        if (is_own_keyword(library, keyword) || wishes.take(keyword, value))
            continue;
        if (setting != nullptr) {
            review.respelled.push({setting, value});
            names_authority |= same_text(setting, "SSLCA") || same_text(setting, "SSLCAPATH");
        } else if (are_keywords_known(library) && catalog::sounds_like_tls(keyword)) {
            review.refusal = psprintf("The keyword \"%s\" may concern TLS, and the driver does not know it.", keyword);
        } else if (are_keywords_known(library)) {
            review.unknown.push(keyword);
        }
    }
    // As in the clients whose spelling this is, naming an authority asks for its signature.
    review.tls = wishes.mode() == Tls::unsaid && names_authority ? Tls::verify_ca : wishes.mode();
    review.must_encrypt = review.tls >= Tls::require || (review.must_encrypt && review.tls == Tls::unsaid);
    if (wishes.error != nullptr)
        review.refusal = wishes.error;
    add_mode(review, library);
    return review;
}

} // namespace braid::odbc
