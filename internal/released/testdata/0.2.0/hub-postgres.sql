CREATE TABLE public.access_tokens (
    digest text NOT NULL,
    connector_id text NOT NULL,
    refresh bigint NOT NULL,
    expires_at bigint NOT NULL
);
CREATE TABLE public.agents (
    id text NOT NULL,
    owner_id text NOT NULL,
    seq bigint NOT NULL,
    chat_id text NOT NULL,
    name text NOT NULL,
    name_key text NOT NULL,
    platform text DEFAULT ''::text NOT NULL,
    description text DEFAULT ''::text NOT NULL,
    instructions text DEFAULT ''::text NOT NULL,
    key_digest text,
    key_used boolean DEFAULT false NOT NULL,
    last_seen_at bigint DEFAULT 0 NOT NULL,
    method text DEFAULT ''::text NOT NULL,
    check_every_seconds bigint DEFAULT 0 NOT NULL,
    wake_url text DEFAULT ''::text NOT NULL,
    wake_key text DEFAULT ''::text NOT NULL,
    wake_secret text DEFAULT ''::text NOT NULL,
    last_wake_at bigint DEFAULT 0 NOT NULL,
    last_wake_ok boolean DEFAULT false NOT NULL,
    last_wake_detail text DEFAULT ''::text NOT NULL,
    mail_address text DEFAULT ''::text NOT NULL,
    mail_sent_seq bigint DEFAULT 0 NOT NULL,
    last_mail_at bigint DEFAULT 0 NOT NULL,
    last_mail_ok boolean DEFAULT false NOT NULL,
    last_mail_detail text DEFAULT ''::text NOT NULL,
    mail_refused_at bigint DEFAULT 0 NOT NULL,
    mail_refusal text DEFAULT ''::text NOT NULL,
    mail_told_at bigint DEFAULT 0 NOT NULL,
    mail_told text DEFAULT ''::text NOT NULL,
    workplace text DEFAULT ''::text NOT NULL,
    run_id text DEFAULT ''::text NOT NULL,
    runner_id text DEFAULT ''::text NOT NULL,
    inherited_seq bigint DEFAULT 0 NOT NULL,
    needs_connector boolean DEFAULT false NOT NULL,
    deleted boolean DEFAULT false NOT NULL
);
CREATE TABLE public.bridges (
    owner_id text NOT NULL,
    channel text NOT NULL,
    holder text NOT NULL,
    leased_until bigint NOT NULL,
    seq bigint NOT NULL,
    sending text NOT NULL,
    receiving text NOT NULL
);
CREATE TABLE public.chats (
    id text NOT NULL,
    owner_id text NOT NULL,
    kind text NOT NULL,
    name text NOT NULL,
    hand_offs bigint DEFAULT 0 NOT NULL,
    active_seq bigint NOT NULL,
    read_seq bigint DEFAULT 0 NOT NULL,
    muted boolean DEFAULT false NOT NULL,
    agent_wakes bigint DEFAULT 0 NOT NULL,
    deleted boolean DEFAULT false NOT NULL,
    erased_seq bigint DEFAULT 0 NOT NULL
);
CREATE TABLE public.connectors (
    id text NOT NULL,
    owner_id text NOT NULL,
    agent_id text NOT NULL,
    key_digest text NOT NULL,
    client_id text NOT NULL,
    client_name text NOT NULL,
    redirect_uri text NOT NULL,
    resource text NOT NULL,
    family_digest text NOT NULL,
    refresh_digest text NOT NULL,
    replaced_digest text NOT NULL,
    refreshes bigint NOT NULL,
    created_at bigint NOT NULL,
    refreshed_at bigint NOT NULL,
    has_wake_link boolean DEFAULT false NOT NULL
);
CREATE TABLE public.consents (
    code_digest text NOT NULL,
    match_code text NOT NULL,
    client_id text NOT NULL,
    client_name text NOT NULL,
    redirect_uri text NOT NULL,
    state text NOT NULL,
    challenge text NOT NULL,
    resource text NOT NULL,
    expires_at bigint NOT NULL,
    status text NOT NULL,
    owner_id text DEFAULT ''::text NOT NULL,
    agent_id text DEFAULT ''::text NOT NULL,
    key_digest text DEFAULT ''::text NOT NULL,
    connector_id text DEFAULT ''::text NOT NULL
);
CREATE TABLE public.credentials (
    id text NOT NULL,
    owner_id text NOT NULL,
    kind text NOT NULL,
    digest text NOT NULL,
    label text NOT NULL,
    created_at bigint NOT NULL,
    expires_at bigint NOT NULL,
    last_used_at bigint DEFAULT 0 NOT NULL
);
CREATE TABLE public.deliveries (
    kind text NOT NULL,
    target_id text NOT NULL,
    subject_id text NOT NULL,
    owner_id text NOT NULL,
    seq bigint NOT NULL,
    queued_at bigint NOT NULL,
    due_at bigint NOT NULL,
    leased_until bigint DEFAULT 0 NOT NULL,
    failures bigint DEFAULT 0 NOT NULL
);
CREATE TABLE public.departures (
    agent_id text NOT NULL,
    chat_id text NOT NULL,
    first_seq bigint NOT NULL,
    last_seq bigint NOT NULL
);
CREATE TABLE public.events (
    owner_id text NOT NULL,
    seq bigint NOT NULL,
    kind text NOT NULL,
    subject_id text NOT NULL
);
CREATE TABLE public.file_chunks (
    file_id text NOT NULL,
    "position" bigint NOT NULL,
    data bytea NOT NULL
);
CREATE TABLE public.files (
    id text NOT NULL,
    owner_id text NOT NULL,
    agent_id text NOT NULL,
    state text NOT NULL,
    written_at bigint NOT NULL,
    process bigint NOT NULL,
    name text NOT NULL,
    type text DEFAULT ''::text NOT NULL,
    size bigint NOT NULL,
    width bigint DEFAULT 0 NOT NULL,
    height bigint DEFAULT 0 NOT NULL,
    digest text DEFAULT ''::text NOT NULL
);
CREATE TABLE public.former_names (
    owner_id text NOT NULL,
    kind text NOT NULL,
    name text NOT NULL
);
CREATE TABLE public.held_mails (
    agent_id text NOT NULL,
    "position" bigint NOT NULL,
    owner_id text NOT NULL,
    key_digest text NOT NULL,
    chat_id text NOT NULL,
    answered_seq bigint NOT NULL,
    text text NOT NULL,
    files text DEFAULT ''::text NOT NULL
);
CREATE TABLE public.hub_schema (
    id integer NOT NULL,
    version_id bigint NOT NULL,
    is_applied boolean NOT NULL,
    tstamp timestamp without time zone DEFAULT now() NOT NULL
);
ALTER TABLE public.hub_schema ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.hub_schema_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.inbox (
    agent_id text NOT NULL,
    seq bigint NOT NULL,
    chat_id text NOT NULL,
    expects_reply boolean NOT NULL,
    shown boolean DEFAULT false NOT NULL,
    cleared boolean DEFAULT false NOT NULL,
    mail_failure text DEFAULT ''::text NOT NULL
);
CREATE TABLE public.mail_threads (
    agent_id text NOT NULL,
    chat_id text NOT NULL,
    first_id text NOT NULL,
    last_id text NOT NULL
);
CREATE TABLE public.mail_tokens (
    digest text NOT NULL,
    owner_id text NOT NULL,
    agent_id text NOT NULL,
    key_digest text NOT NULL,
    chat_id text NOT NULL,
    seq bigint NOT NULL,
    mail_id text NOT NULL,
    ended_at bigint DEFAULT 0 NOT NULL
);
CREATE TABLE public.mails_taken (
    agent_id text NOT NULL,
    digest text NOT NULL
);
CREATE TABLE public.members (
    chat_id text NOT NULL,
    agent_id text NOT NULL,
    counted_seq bigint DEFAULT 0 NOT NULL,
    counted_waiting bigint DEFAULT 0 NOT NULL
);
CREATE TABLE public.message_files (
    message_id text NOT NULL,
    file_id text NOT NULL
);
CREATE TABLE public.messages (
    id text NOT NULL,
    owner_id text NOT NULL,
    seq bigint NOT NULL,
    chat_id text NOT NULL,
    role text NOT NULL,
    agent_id text NOT NULL,
    author text NOT NULL,
    sent_at bigint NOT NULL,
    replying_to text NOT NULL,
    request_id text NOT NULL,
    repeat_key text NOT NULL,
    text text NOT NULL,
    folded text NOT NULL,
    quiet boolean DEFAULT false NOT NULL,
    record text DEFAULT ''::text NOT NULL,
    aside boolean DEFAULT false NOT NULL,
    session text DEFAULT ''::text NOT NULL,
    desk_state text DEFAULT ''::text NOT NULL,
    files text DEFAULT ''::text NOT NULL,
    idempotency_key text DEFAULT ''::text NOT NULL
);
CREATE TABLE public.oauth_clients (
    id text NOT NULL,
    name text NOT NULL,
    redirect_uris text NOT NULL,
    created_at bigint NOT NULL,
    was_allowed boolean DEFAULT false NOT NULL
);
CREATE TABLE public.owners (
    id text NOT NULL,
    name text NOT NULL,
    name_key text NOT NULL,
    instructions text DEFAULT ''::text NOT NULL,
    seq bigint DEFAULT 0 NOT NULL,
    away_at bigint DEFAULT 0 NOT NULL,
    back_at bigint DEFAULT 0 NOT NULL,
    jumped_from bigint DEFAULT 0 NOT NULL,
    jumped_to bigint DEFAULT 0 NOT NULL
);
CREATE TABLE public.places (
    id text NOT NULL,
    owner_id text NOT NULL,
    chat_id text NOT NULL,
    seq bigint NOT NULL,
    removed_at bigint NOT NULL
);
CREATE TABLE public.push_subscriptions (
    credential_id text NOT NULL,
    owner_id text NOT NULL,
    endpoint text NOT NULL,
    p256dh text NOT NULL,
    auth text NOT NULL,
    paused_until bigint DEFAULT 0 NOT NULL
);
CREATE TABLE public.requests (
    id text NOT NULL,
    owner_id text NOT NULL,
    seq bigint NOT NULL,
    chat_id text NOT NULL,
    message_id text NOT NULL,
    agent_id text NOT NULL,
    agent text NOT NULL,
    kind text NOT NULL,
    subject text NOT NULL,
    context text NOT NULL,
    options text NOT NULL,
    created_at bigint NOT NULL,
    expires_at bigint NOT NULL,
    status text NOT NULL,
    settled_at bigint DEFAULT 0 NOT NULL,
    answer text DEFAULT ''::text NOT NULL,
    answered_by text DEFAULT ''::text NOT NULL,
    answered_via text DEFAULT ''::text NOT NULL,
    outcome_seq bigint DEFAULT 0 NOT NULL,
    private boolean DEFAULT false NOT NULL,
    awaited boolean DEFAULT false NOT NULL,
    restored boolean DEFAULT false NOT NULL,
    tool_call text DEFAULT ''::text NOT NULL,
    choices text DEFAULT 'null'::text NOT NULL,
    must_choose boolean DEFAULT false NOT NULL,
    choice bigint DEFAULT 0 NOT NULL,
    run_id text DEFAULT ''::text NOT NULL,
    withdrawal text DEFAULT ''::text NOT NULL
);
CREATE TABLE public.search_pages (
    owner_id text NOT NULL,
    last_seq bigint NOT NULL,
    page bigint NOT NULL,
    content bytea NOT NULL
);
CREATE TABLE public.search_segments (
    owner_id text NOT NULL,
    last_seq bigint NOT NULL,
    base bigint NOT NULL,
    messages bigint NOT NULL,
    size bigint NOT NULL,
    pages bigint NOT NULL
);
CREATE TABLE public.sent_mails (
    agent_id text NOT NULL,
    mail_id text NOT NULL,
    chat_id text NOT NULL,
    message_id text,
    sent_at bigint NOT NULL,
    subject text NOT NULL,
    body text NOT NULL
);
CREATE TABLE public.settings (
    name text NOT NULL,
    value text NOT NULL
);
CREATE TABLE public.telegram_bots (
    owner_id text NOT NULL,
    restore_mark bigint NOT NULL,
    bot_id bigint NOT NULL,
    bot_name text NOT NULL,
    next_update bigint NOT NULL,
    updated_at bigint NOT NULL,
    user_id bigint NOT NULL,
    user_name text NOT NULL,
    paired_at bigint NOT NULL
);
CREATE TABLE public.telegram_messages (
    owner_id text NOT NULL,
    id bigint NOT NULL,
    kind text NOT NULL,
    sent_at bigint NOT NULL,
    chat_id text NOT NULL,
    message_id text NOT NULL,
    request_id text NOT NULL,
    agent_id text NOT NULL,
    turn_started_at bigint NOT NULL,
    words_digest text NOT NULL
);
CREATE TABLE public.telegram_queue (
    owner_id text NOT NULL,
    direction text NOT NULL,
    "position" bigint NOT NULL,
    queued_at bigint NOT NULL,
    payload text NOT NULL
);
CREATE TABLE public.telegram_requests (
    owner_id text NOT NULL,
    id text NOT NULL,
    button_key text NOT NULL,
    asked_at bigint NOT NULL,
    concluded boolean NOT NULL,
    details text NOT NULL
);
CREATE TABLE public.thumbnails (
    file_id text NOT NULL,
    type text NOT NULL,
    data bytea NOT NULL
);
INSERT INTO public.access_tokens VALUES ('ac3495b049f4dae3fe8b4136825be4d2768cd4f4be9b2c4918855f4b80aab1c9', 'con_2aykcvucklz4wyog', 1, 1798796509579);
INSERT INTO public.agents VALUES ('agt_bf22hufv7mvcyit2', 'own_wgrtgffagzjtesuf', 85, 'cht_uhimzsbwg6aump6f', 'Desk', 'desk', '', '', '', '1634785b5d05d19458bc58feecf4d2b4529c4edc5be8d07aa5d024d26fe22704', true, 1798792910165, '', 0, '', '', '', 0, false, '', '', 0, 0, false, '', 0, '', 0, '', '', '', '', 0, false, false);
INSERT INTO public.agents VALUES ('agt_ld7vaa33it4rdbvy', 'own_wgrtgffagzjtesuf', 13, 'cht_bgnr3w7wv6cfezpm', 'Bot', 'bot', '', '', '', 'e5606bd15e5714842ef73b30c24999b9b08721018c3b9e66e49fb1e71174e6bd', false, 1798792910420, '', 0, '', '', '', 0, false, '', 'bot@wigwag.test', 103, 1798792910446, true, 'The relay took it.', 0, '', 0, '', '', '', '', 0, false, false);
INSERT INTO public.agents VALUES ('agt_54hu4noxyukkbv72', 'own_wgrtgffagzjtesuf', 110, 'cht_mww3iq4utr4k3yuf', 'Chatty', 'chatty', '', '', '', 'c1f732b8c823b7055bfe0caaed432e227c0eec41a03024f46b3bb9f739098c9b', false, 1798792910713, '', 0, '', '', '', 0, false, '', 'chatty@wigwag.test', 0, 0, false, '', 0, '', 0, '', '', '', '', 0, false, false);
INSERT INTO public.agents VALUES ('agt_o63wrifzbys4zdzl', 'own_wgrtgffagzjtesuf', 58, 'cht_pz5n3fsejuspmufd', 'Cloud', 'cloud', '', '', '', 'd428893a0c8ed5221c71baafa81fe3fd5cedfdc9391163348005c08eeb4c9390', false, 0, '', 0, '', '', '', 0, false, '', '', 0, 0, false, '', 0, '', 0, '', '', '', '', 0, true, false);
INSERT INTO public.agents VALUES ('agt_5rhrf3hg3dvh2jf3', 'own_wgrtgffagzjtesuf', 64, 'cht_d5kvs4k4b4cbxiro', 'Scribe', 'scribe', '', '', '', '1517bbeab59fe41ac8095b4db6f65705a86aa3a14c67f6191f3003eb440f97b4', false, 0, '', 0, '', '', '', 0, false, '', '', 0, 0, false, '', 0, '', 0, '', '', '', '', 0, false, false);
INSERT INTO public.agents VALUES ('agt_5tuxv4adqt5w526a', 'own_wgrtgffagzjtesuf', 11, 'cht_qkgrcafgaf6fg3rv', 'Pilot', 'pilot', '', '', '', '6574fc884dac606c2fad6ed2a50f1b7d9a27aaec02a8a9dcf8a4637514a7736f', true, 1798792909332, '', 0, 'http://127.0.0.1:36141', 'sesame', 'whsec_T1pKNFZQN09TWk9BSlpDREFYUUhZSVI2WUdRRFFSWE1IRjNITFYyUUtGQVcyUjdINU1NNQ==', 1798792910489, false, 'The link answered HTTP 503. Check its URL and key.', '', 0, 0, false, '', 0, '', 0, '', '', '', '', 0, false, false);
INSERT INTO public.agents VALUES ('agt_s2zkga3ualrh5m6k', 'own_wgrtgffagzjtesuf', 15, 'cht_rhe3xl66cpqtyemg', 'Emeritus', 'emeritus', '', '', '', NULL, true, 1798792909368, '', 0, '', '', '', 0, false, '', '', 0, 0, false, '', 0, '', 0, '', '', '', '', 0, false, false);
INSERT INTO public.agents VALUES ('agt_ugot32kocw4cntpu', 'own_wgrtgffagzjtesuf', 9, 'cht_o4pe5pks2ownijx3', 'Scout', 'scout', 'cloud', 'Finds things', 'Cite sources.', '10e19f06ba3a92b1ef9c4ec4a093cc397e3b461b0c438778101ae5a2a5c8da3a', true, 1798792909553, 'watcher', 60, '', '', '', 0, false, '', '', 0, 0, false, '', 0, '', 0, '', '', '', '', 0, false, false);
INSERT INTO public.agents VALUES ('agt_3axinmebyejynfoe', 'own_wgrtgffagzjtesuf', 69, 'cht_r44xucwy6fuxbogr', 'Coder', 'coder', 'agent', 'agent, working in the folder shop', '', '99d3b5675989dbbc35714ac7161df8d0c90d8281789ecca0b808dbd928da103b', true, 1798792910218, '', 0, '', '', '', 0, false, '', '', 0, 0, false, '', 0, '', 0, '', '{"host":"agent","folder":"/tmp/TestFreeze187465743/025/shop","chat_modes":[{"chat_id":"cht_r44xucwy6fuxbogr","mode":"Manual"}],"commands":[{"name":"stop","description":"Stop the turn, and set queued messages aside"},{"name":"new","description":"Start a new session"},{"name":"resume","description":"List this folder''s sessions, or go on with one"},{"name":"mode","description":"Show or change what the agent may do unasked"},{"name":"model","description":"Show or change the model"},{"name":"status","description":"Show what the agent is doing"},{"name":"help","description":"List the commands"},{"name":"compact","description":"Shorten the history"},{"name":"review","description":"Review the changes"}]}', 'TZDIJTQPU3HCPRKOIZH4VKWNXI', '96D10A13BCDC39C83F9B6284FD4C4B0F', 0, false, false);
INSERT INTO public.agents VALUES ('agt_j5f4tyuyr4gl5ieh', 'own_wgrtgffagzjtesuf', 116, 'cht_pevnxdglicqpos24', '', '
agt_j5f4tyuyr4gl5ieh', '', '', '', NULL, false, 0, '', 0, '', '', '', 0, false, '', '', 0, 0, false, '', 0, '', 0, '', '', '', '', 0, false, true);
INSERT INTO public.bridges VALUES ('own_wgrtgffagzjtesuf', 'telegram', 'DE46FWEFULNHNWRN6BBI7JLBAW', 1798792910511, 92, '', '');
INSERT INTO public.bridges VALUES ('own_wgrtgffagzjtesuf', 'signal', 'JTWJPQ2D3YWHDOQYNS44AZ6NHA', 1798792910515, 100, '', '');
INSERT INTO public.chats VALUES ('cht_qkgrcafgaf6fg3rv', 'own_wgrtgffagzjtesuf', 'one-on-one', 'Pilot', 0, 22, 0, false, 0, false, 0);
INSERT INTO public.chats VALUES ('cht_mww3iq4utr4k3yuf', 'own_wgrtgffagzjtesuf', 'one-on-one', 'Chatty', 0, 114, 0, false, 0, false, 0);
INSERT INTO public.chats VALUES ('cht_rhe3xl66cpqtyemg', 'own_wgrtgffagzjtesuf', 'one-on-one', 'Emeritus', 0, 28, 0, false, 0, false, 0);
INSERT INTO public.chats VALUES ('cht_oxxi7rrcu4fmi3lx', 'own_wgrtgffagzjtesuf', 'group', '', 0, 119, 0, false, 0, true, 0);
INSERT INTO public.chats VALUES ('cht_r5i2wywdbqqphg2l', 'own_wgrtgffagzjtesuf', 'group', 'Release 🚀', 1, 37, 37, true, 1, false, 0);
INSERT INTO public.chats VALUES ('cht_pevnxdglicqpos24', 'own_wgrtgffagzjtesuf', 'one-on-one', 'Doomed', 0, 117, 0, false, 0, false, 0);
INSERT INTO public.chats VALUES ('cht_o4pe5pks2ownijx3', 'own_wgrtgffagzjtesuf', 'one-on-one', 'Scout', 0, 57, 0, false, 0, false, 0);
INSERT INTO public.chats VALUES ('cht_pz5n3fsejuspmufd', 'own_wgrtgffagzjtesuf', 'one-on-one', 'Cloud', 0, 63, 0, false, 0, false, 0);
INSERT INTO public.chats VALUES ('cht_d5kvs4k4b4cbxiro', 'own_wgrtgffagzjtesuf', 'one-on-one', 'Scribe', 0, 68, 0, false, 0, false, 0);
INSERT INTO public.chats VALUES ('cht_uhimzsbwg6aump6f', 'own_wgrtgffagzjtesuf', 'one-on-one', 'Desk', 0, 93, 0, false, 0, false, 0);
INSERT INTO public.chats VALUES ('cht_r44xucwy6fuxbogr', 'own_wgrtgffagzjtesuf', 'one-on-one', 'Coder', 0, 96, 0, false, 0, false, 0);
INSERT INTO public.chats VALUES ('cht_bgnr3w7wv6cfezpm', 'own_wgrtgffagzjtesuf', 'one-on-one', 'Bot', 0, 104, 0, false, 0, false, 0);
INSERT INTO public.connectors VALUES ('con_2aykcvucklz4wyog', 'own_wgrtgffagzjtesuf', 'agt_o63wrifzbys4zdzl', 'd428893a0c8ed5221c71baafa81fe3fd5cedfdc9391163348005c08eeb4c9390', 'cli_rnu5w46ic4elmy23', 'Cloud app', 'https://app.example/callback', 'http://127.0.0.1:32969/mcp', '339aa865e3c844121775ba3e9a07fbe2e09bbc6323223d2ab9c5f1313f32e509', '3f0fc072dcc009c244edd1f895b00d2bc04ce10bf383877aa7c2db122eafafd7', '', 1, 1798792909579, 1798792909579, false);
INSERT INTO public.consents VALUES ('52e6e24fc8662c3b1e66f2c3b52b6c6fe550815b6fdd3ed58f310c2e3030c91d', 'DPVNV-WXXWH', 'cli_rnu5w46ic4elmy23', 'Cloud app', 'https://app.example/callback', '', 'E9Melhoa2OwvFrEMTJguCHaoeK1t8URWbuGJSstw-cM', 'http://127.0.0.1:32969/mcp', 1798793509575, 'redeemed', 'own_wgrtgffagzjtesuf', 'agt_o63wrifzbys4zdzl', 'd428893a0c8ed5221c71baafa81fe3fd5cedfdc9391163348005c08eeb4c9390', 'con_2aykcvucklz4wyog');
INSERT INTO public.credentials VALUES ('crd_d4eytxupy6uq2e4z', 'own_cklve7etvjz6bdqb', 'link', '66bbb0c44af31dcd4217a1b80fdd5ecdf55ab698bd765da3ca4d908b886f8b55', '', 1798792910476, 1798793810476, 0);
INSERT INTO public.credentials VALUES ('crd_z3djqlfyfglez4h3', 'own_cklve7etvjz6bdqb', 'token', '868eac7530d62110d50e18deff35212a3a1140ea5e0049b9629f3b01f8bcfb5a', '', 1798792910504, 0, 0);
INSERT INTO public.credentials VALUES ('crd_vuebcilkv76uz6sc', 'own_wgrtgffagzjtesuf', 'token', '22c8e9481148f4368895dfdd5c6e59e889546cd9a4ef4e93600b82584b320021', '', 1798792909074, 0, 1798792910220);
INSERT INTO public.credentials VALUES ('crd_hdu4swxo5ld3cejc', 'own_wgrtgffagzjtesuf', 'session', 'bfa38e2946a101acf13b9145b2ce235c1bd557194169840fb0aa97401644ca46', 'Go-http-client/1.1', 1798792909298, 1806568909298, 1798792909342);
INSERT INTO public.deliveries VALUES ('push', 'crd_hdu4swxo5ld3cejc', 'cht_rhe3xl66cpqtyemg', 'own_wgrtgffagzjtesuf', 28, 1798792909369, 1798792911358, 0, 0);
INSERT INTO public.deliveries VALUES ('push', 'crd_hdu4swxo5ld3cejc', 'cht_r5i2wywdbqqphg2l', 'own_wgrtgffagzjtesuf', 37, 1798792909489, 1798792911489, 0, 0);
INSERT INTO public.deliveries VALUES ('push', 'crd_hdu4swxo5ld3cejc', 'req_jibwyae46vqjgrny', 'own_wgrtgffagzjtesuf', 40, 1798792909510, 1798792910523, 1798792910523, 1);
INSERT INTO public.deliveries VALUES ('push', 'crd_hdu4swxo5ld3cejc', 'req_pow6lsgmvsuxypmu', 'own_wgrtgffagzjtesuf', 45, 1798792909527, 1798792910537, 1798792910537, 1);
INSERT INTO public.deliveries VALUES ('push', 'crd_hdu4swxo5ld3cejc', 'req_py2d57i4456o2adi', 'own_wgrtgffagzjtesuf', 50, 1798792909541, 1798792910553, 1798792910553, 1);
INSERT INTO public.deliveries VALUES ('push', 'crd_hdu4swxo5ld3cejc', 'req_rmcvaahwxl7jzmzf', 'own_wgrtgffagzjtesuf', 55, 1798792909555, 1798792910563, 1798792910563, 1);
INSERT INTO public.deliveries VALUES ('push', 'crd_hdu4swxo5ld3cejc', 'req_pfmdgkglhrjg6a2o', 'own_wgrtgffagzjtesuf', 77, 1798792910083, 1798792911091, 1798792911091, 1);
INSERT INTO public.deliveries VALUES ('push', 'crd_hdu4swxo5ld3cejc', 'cht_r44xucwy6fuxbogr', 'own_wgrtgffagzjtesuf', 84, 1798792910130, 1798792912112, 0, 0);
INSERT INTO public.deliveries VALUES ('push', 'crd_hdu4swxo5ld3cejc', 'cht_uhimzsbwg6aump6f', 'own_wgrtgffagzjtesuf', 91, 1798792910177, 1798792912177, 0, 0);
INSERT INTO public.deliveries VALUES ('push', 'crd_hdu4swxo5ld3cejc', 'req_dthkkzqak2rd2slm', 'own_wgrtgffagzjtesuf', 93, 1798792910198, 1798792911206, 1798792911206, 1);
INSERT INTO public.deliveries VALUES ('push', 'crd_hdu4swxo5ld3cejc', 'req_dehssnxem2g6mcej', 'own_wgrtgffagzjtesuf', 96, 1798792910215, 1798792911223, 1798792911223, 1);
INSERT INTO public.deliveries VALUES ('push', 'crd_hdu4swxo5ld3cejc', 'cht_bgnr3w7wv6cfezpm', 'own_wgrtgffagzjtesuf', 104, 1798792910423, 1798792912423, 0, 0);
INSERT INTO public.deliveries VALUES ('mail', 'agt_ld7vaa33it4rdbvy', '', 'own_wgrtgffagzjtesuf', 103, 1798792910421, 1798792910421, 1798792911446, 0);
INSERT INTO public.deliveries VALUES ('mail', 'agt_54hu4noxyukkbv72', '', 'own_wgrtgffagzjtesuf', 113, 1798792910703, 1798792910703, 0, 0);
INSERT INTO public.deliveries VALUES ('push', 'crd_hdu4swxo5ld3cejc', 'cht_mww3iq4utr4k3yuf', 'own_wgrtgffagzjtesuf', 114, 1798792910706, 1798792912706, 0, 0);
INSERT INTO public.deliveries VALUES ('wake', 'agt_5tuxv4adqt5w526a', '', 'own_wgrtgffagzjtesuf', 119, 1798792910725, 1798792910725, 1798792911490, 2);
INSERT INTO public.departures VALUES ('agt_5tuxv4adqt5w526a', 'cht_oxxi7rrcu4fmi3lx', 119, 119);
INSERT INTO public.departures VALUES ('agt_j5f4tyuyr4gl5ieh', 'cht_oxxi7rrcu4fmi3lx', 119, 119);
INSERT INTO public.departures VALUES ('agt_j5f4tyuyr4gl5ieh', 'cht_pevnxdglicqpos24', 1, 0);
INSERT INTO public.events VALUES ('own_wgrtgffagzjtesuf', 1, 'profile', 'own_wgrtgffagzjtesuf');
INSERT INTO public.events VALUES ('own_wgrtgffagzjtesuf', 2, 'profile', 'own_wgrtgffagzjtesuf');
INSERT INTO public.events VALUES ('own_wgrtgffagzjtesuf', 3, 'profile', 'own_wgrtgffagzjtesuf');
INSERT INTO public.events VALUES ('own_wgrtgffagzjtesuf', 4, 'profile', 'own_wgrtgffagzjtesuf');
INSERT INTO public.events VALUES ('own_wgrtgffagzjtesuf', 5, 'profile', 'own_wgrtgffagzjtesuf');
INSERT INTO public.events VALUES ('own_wgrtgffagzjtesuf', 6, 'profile', 'own_wgrtgffagzjtesuf');
INSERT INTO public.events VALUES ('own_wgrtgffagzjtesuf', 7, 'profile', 'own_wgrtgffagzjtesuf');
INSERT INTO public.events VALUES ('own_wgrtgffagzjtesuf', 8, 'profile', 'own_wgrtgffagzjtesuf');
INSERT INTO public.events VALUES ('own_wgrtgffagzjtesuf', 9, 'agent', 'agt_ugot32kocw4cntpu');
INSERT INTO public.events VALUES ('own_wgrtgffagzjtesuf', 10, 'chat', 'cht_o4pe5pks2ownijx3');
INSERT INTO public.events VALUES ('own_wgrtgffagzjtesuf', 11, 'agent', 'agt_5tuxv4adqt5w526a');
INSERT INTO public.events VALUES ('own_wgrtgffagzjtesuf', 12, 'chat', 'cht_qkgrcafgaf6fg3rv');
INSERT INTO public.events VALUES ('own_wgrtgffagzjtesuf', 13, 'agent', 'agt_ld7vaa33it4rdbvy');
INSERT INTO public.events VALUES ('own_wgrtgffagzjtesuf', 14, 'chat', 'cht_bgnr3w7wv6cfezpm');
INSERT INTO public.events VALUES ('own_wgrtgffagzjtesuf', 15, 'agent', 'agt_s2zkga3ualrh5m6k');
INSERT INTO public.events VALUES ('own_wgrtgffagzjtesuf', 16, 'chat', 'cht_rhe3xl66cpqtyemg');
INSERT INTO public.events VALUES ('own_wgrtgffagzjtesuf', 17, 'profile', 'own_wgrtgffagzjtesuf');
INSERT INTO public.events VALUES ('own_wgrtgffagzjtesuf', 18, 'profile', 'own_wgrtgffagzjtesuf');
INSERT INTO public.events VALUES ('own_wgrtgffagzjtesuf', 19, 'profile', 'own_wgrtgffagzjtesuf');
INSERT INTO public.events VALUES ('own_wgrtgffagzjtesuf', 20, 'chat', 'cht_r5i2wywdbqqphg2l');
INSERT INTO public.events VALUES ('own_wgrtgffagzjtesuf', 21, 'agent', 'agt_5tuxv4adqt5w526a');
INSERT INTO public.events VALUES ('own_wgrtgffagzjtesuf', 22, 'message', 'msg_ytohvvp56vf2rcwr');
INSERT INTO public.events VALUES ('own_wgrtgffagzjtesuf', 23, 'agent', 'agt_5tuxv4adqt5w526a');
INSERT INTO public.events VALUES ('own_wgrtgffagzjtesuf', 24, 'agent', 'agt_5tuxv4adqt5w526a');
INSERT INTO public.events VALUES ('own_wgrtgffagzjtesuf', 25, 'agent', 'agt_s2zkga3ualrh5m6k');
INSERT INTO public.events VALUES ('own_wgrtgffagzjtesuf', 26, 'message', 'msg_ea4wiha4uchwcrwe');
INSERT INTO public.events VALUES ('own_wgrtgffagzjtesuf', 27, 'message', 'msg_nztqal3ar7x5c67d');
INSERT INTO public.events VALUES ('own_wgrtgffagzjtesuf', 28, 'message', 'msg_amczrzaqvrs2qtno');
INSERT INTO public.events VALUES ('own_wgrtgffagzjtesuf', 29, 'agent', 'agt_s2zkga3ualrh5m6k');
INSERT INTO public.events VALUES ('own_wgrtgffagzjtesuf', 30, 'chat', 'cht_rhe3xl66cpqtyemg');
INSERT INTO public.events VALUES ('own_wgrtgffagzjtesuf', 31, 'agent', 'agt_s2zkga3ualrh5m6k');
INSERT INTO public.events VALUES ('own_wgrtgffagzjtesuf', 32, 'agent', 'agt_ugot32kocw4cntpu');
INSERT INTO public.events VALUES ('own_wgrtgffagzjtesuf', 33, 'message', 'msg_cvd74pci6uu3vk2j');
INSERT INTO public.events VALUES ('own_wgrtgffagzjtesuf', 34, 'agent', 'agt_ugot32kocw4cntpu');
INSERT INTO public.events VALUES ('own_wgrtgffagzjtesuf', 35, 'message', 'msg_6saj4dbksyaihxxi');
INSERT INTO public.events VALUES ('own_wgrtgffagzjtesuf', 36, 'agent', 'agt_5tuxv4adqt5w526a');
INSERT INTO public.events VALUES ('own_wgrtgffagzjtesuf', 37, 'message', 'msg_56de4bicbvyse67n');
INSERT INTO public.events VALUES ('own_wgrtgffagzjtesuf', 38, 'read', 'cht_r5i2wywdbqqphg2l');
INSERT INTO public.events VALUES ('own_wgrtgffagzjtesuf', 39, 'chat', 'cht_r5i2wywdbqqphg2l');
INSERT INTO public.events VALUES ('own_wgrtgffagzjtesuf', 40, 'message', 'msg_j3boopvn2wq7mqad');
INSERT INTO public.events VALUES ('own_wgrtgffagzjtesuf', 41, 'request', 'req_jibwyae46vqjgrny');
INSERT INTO public.events VALUES ('own_wgrtgffagzjtesuf', 42, 'chat', 'cht_o4pe5pks2ownijx3');
INSERT INTO public.events VALUES ('own_wgrtgffagzjtesuf', 43, 'message', 'msg_rmt6dv2ghwnlfi5c');
INSERT INTO public.events VALUES ('own_wgrtgffagzjtesuf', 44, 'request', 'req_jibwyae46vqjgrny');
INSERT INTO public.events VALUES ('own_wgrtgffagzjtesuf', 45, 'message', 'msg_qxt3zfmrpnffvj7d');
INSERT INTO public.events VALUES ('own_wgrtgffagzjtesuf', 46, 'request', 'req_pow6lsgmvsuxypmu');
INSERT INTO public.events VALUES ('own_wgrtgffagzjtesuf', 47, 'chat', 'cht_o4pe5pks2ownijx3');
INSERT INTO public.events VALUES ('own_wgrtgffagzjtesuf', 48, 'message', 'msg_hliyc44li3vtkj6b');
INSERT INTO public.events VALUES ('own_wgrtgffagzjtesuf', 49, 'request', 'req_pow6lsgmvsuxypmu');
INSERT INTO public.events VALUES ('own_wgrtgffagzjtesuf', 50, 'message', 'msg_pe2qwayp37bm7wca');
INSERT INTO public.events VALUES ('own_wgrtgffagzjtesuf', 51, 'request', 'req_py2d57i4456o2adi');
INSERT INTO public.events VALUES ('own_wgrtgffagzjtesuf', 52, 'chat', 'cht_o4pe5pks2ownijx3');
INSERT INTO public.events VALUES ('own_wgrtgffagzjtesuf', 53, 'message', 'msg_aucxw3any6qsgegf');
INSERT INTO public.events VALUES ('own_wgrtgffagzjtesuf', 54, 'request', 'req_py2d57i4456o2adi');
INSERT INTO public.events VALUES ('own_wgrtgffagzjtesuf', 55, 'message', 'msg_k2r2kcsfc6ugrd7h');
INSERT INTO public.events VALUES ('own_wgrtgffagzjtesuf', 56, 'request', 'req_rmcvaahwxl7jzmzf');
INSERT INTO public.events VALUES ('own_wgrtgffagzjtesuf', 57, 'message', 'msg_nhncgrsvdfslh2ha');
INSERT INTO public.events VALUES ('own_wgrtgffagzjtesuf', 58, 'agent', 'agt_o63wrifzbys4zdzl');
INSERT INTO public.events VALUES ('own_wgrtgffagzjtesuf', 59, 'chat', 'cht_pz5n3fsejuspmufd');
INSERT INTO public.events VALUES ('own_wgrtgffagzjtesuf', 60, 'agent', 'agt_o63wrifzbys4zdzl');
INSERT INTO public.events VALUES ('own_wgrtgffagzjtesuf', 61, 'agent', 'agt_o63wrifzbys4zdzl');
INSERT INTO public.events VALUES ('own_wgrtgffagzjtesuf', 62, 'receipt', 'msg_6saj4dbksyaihxxi agt_ugot32kocw4cntpu');
INSERT INTO public.events VALUES ('own_wgrtgffagzjtesuf', 63, 'message', 'msg_pzeqn2d254wfeque');
INSERT INTO public.events VALUES ('own_wgrtgffagzjtesuf', 64, 'agent', 'agt_5rhrf3hg3dvh2jf3');
INSERT INTO public.events VALUES ('own_wgrtgffagzjtesuf', 65, 'chat', 'cht_d5kvs4k4b4cbxiro');
INSERT INTO public.events VALUES ('own_wgrtgffagzjtesuf', 66, 'message', 'msg_hp6qcpvfhj3ph2ey');
INSERT INTO public.events VALUES ('own_wgrtgffagzjtesuf', 67, 'message', 'msg_7ogzwaqheyv4s6xj');
INSERT INTO public.events VALUES ('own_wgrtgffagzjtesuf', 68, 'message', 'msg_gd2f5pzyv2cwiarp');
INSERT INTO public.events VALUES ('own_wgrtgffagzjtesuf', 69, 'agent', 'agt_3axinmebyejynfoe');
INSERT INTO public.events VALUES ('own_wgrtgffagzjtesuf', 70, 'chat', 'cht_r44xucwy6fuxbogr');
INSERT INTO public.events VALUES ('own_wgrtgffagzjtesuf', 71, 'agent', 'agt_3axinmebyejynfoe');
INSERT INTO public.events VALUES ('own_wgrtgffagzjtesuf', 72, 'message', 'msg_n4j7xsolzsesckya');
INSERT INTO public.events VALUES ('own_wgrtgffagzjtesuf', 73, 'message', 'msg_umzd6itbccrnbsvk');
INSERT INTO public.events VALUES ('own_wgrtgffagzjtesuf', 74, 'agent', 'agt_3axinmebyejynfoe');
INSERT INTO public.events VALUES ('own_wgrtgffagzjtesuf', 75, 'agent', 'agt_3axinmebyejynfoe');
INSERT INTO public.events VALUES ('own_wgrtgffagzjtesuf', 76, 'agent', 'agt_3axinmebyejynfoe');
INSERT INTO public.events VALUES ('own_wgrtgffagzjtesuf', 77, 'message', 'msg_bohgxmupi46ujjbj');
INSERT INTO public.events VALUES ('own_wgrtgffagzjtesuf', 78, 'request', 'req_pfmdgkglhrjg6a2o');
INSERT INTO public.events VALUES ('own_wgrtgffagzjtesuf', 79, 'chat', 'cht_r44xucwy6fuxbogr');
INSERT INTO public.events VALUES ('own_wgrtgffagzjtesuf', 80, 'message', 'msg_rknhwa3rh5sxo6fo');
INSERT INTO public.events VALUES ('own_wgrtgffagzjtesuf', 81, 'request', 'req_pfmdgkglhrjg6a2o');
INSERT INTO public.events VALUES ('own_wgrtgffagzjtesuf', 82, 'message', 'msg_z4r3ggymygblz4qe');
INSERT INTO public.events VALUES ('own_wgrtgffagzjtesuf', 83, 'message', 'msg_6dxrzou3vrk5s2jl');
INSERT INTO public.events VALUES ('own_wgrtgffagzjtesuf', 84, 'message', 'msg_ty5u2strd3s7ggng');
INSERT INTO public.events VALUES ('own_wgrtgffagzjtesuf', 85, 'agent', 'agt_bf22hufv7mvcyit2');
INSERT INTO public.events VALUES ('own_wgrtgffagzjtesuf', 86, 'chat', 'cht_uhimzsbwg6aump6f');
INSERT INTO public.events VALUES ('own_wgrtgffagzjtesuf', 87, 'agent', 'agt_bf22hufv7mvcyit2');
INSERT INTO public.events VALUES ('own_wgrtgffagzjtesuf', 88, 'message', 'msg_6gfcmmj4ie3haii5');
INSERT INTO public.events VALUES ('own_wgrtgffagzjtesuf', 98, 'receipt', 'msg_umzd6itbccrnbsvk agt_3axinmebyejynfoe');
INSERT INTO public.events VALUES ('own_wgrtgffagzjtesuf', 99, 'receipt', 'msg_6dxrzou3vrk5s2jl agt_3axinmebyejynfoe');
INSERT INTO public.events VALUES ('own_wgrtgffagzjtesuf', 100, 'receipt', 'msg_lioznsbjtpzyj6bi agt_bf22hufv7mvcyit2');
INSERT INTO public.events VALUES ('own_wgrtgffagzjtesuf', 106, 'agent', 'agt_5tuxv4adqt5w526a');
INSERT INTO public.events VALUES ('own_wgrtgffagzjtesuf', 107, 'profile', 'own_wgrtgffagzjtesuf');
INSERT INTO public.events VALUES ('own_wgrtgffagzjtesuf', 89, 'receipt', 'msg_umzd6itbccrnbsvk agt_3axinmebyejynfoe');
INSERT INTO public.events VALUES ('own_wgrtgffagzjtesuf', 90, 'receipt', 'msg_6dxrzou3vrk5s2jl agt_3axinmebyejynfoe');
INSERT INTO public.events VALUES ('own_wgrtgffagzjtesuf', 91, 'message', 'msg_bpe72werhaygdmgf');
INSERT INTO public.events VALUES ('own_wgrtgffagzjtesuf', 93, 'message', 'msg_buo2fxtponiuhfjs');
INSERT INTO public.events VALUES ('own_wgrtgffagzjtesuf', 94, 'request', 'req_dthkkzqak2rd2slm');
INSERT INTO public.events VALUES ('own_wgrtgffagzjtesuf', 96, 'message', 'msg_gwwht6ebkxnk2a2a');
INSERT INTO public.events VALUES ('own_wgrtgffagzjtesuf', 97, 'request', 'req_dehssnxem2g6mcej');
INSERT INTO public.events VALUES ('own_wgrtgffagzjtesuf', 92, 'message', 'msg_lioznsbjtpzyj6bi');
INSERT INTO public.events VALUES ('own_wgrtgffagzjtesuf', 95, 'message', 'msg_dzfxu3su3gyelygi');
INSERT INTO public.events VALUES ('own_wgrtgffagzjtesuf', 101, 'receipt', 'msg_dzfxu3su3gyelygi agt_3axinmebyejynfoe');
INSERT INTO public.events VALUES ('own_wgrtgffagzjtesuf', 105, 'agent', 'agt_ld7vaa33it4rdbvy');
INSERT INTO public.events VALUES ('own_wgrtgffagzjtesuf', 102, 'agent', 'agt_ld7vaa33it4rdbvy');
INSERT INTO public.events VALUES ('own_wgrtgffagzjtesuf', 103, 'message', 'msg_ql6bemzes3qazvjf');
INSERT INTO public.events VALUES ('own_wgrtgffagzjtesuf', 104, 'message', 'msg_iuxa2omcz27exjb3');
INSERT INTO public.events VALUES ('own_cklve7etvjz6bdqb', 1, 'profile', 'own_cklve7etvjz6bdqb');
INSERT INTO public.events VALUES ('own_wgrtgffagzjtesuf', 108, 'profile', 'own_wgrtgffagzjtesuf');
INSERT INTO public.events VALUES ('own_wgrtgffagzjtesuf', 109, 'chat', 'cht_rhe3xl66cpqtyemg');
INSERT INTO public.events VALUES ('own_wgrtgffagzjtesuf', 110, 'agent', 'agt_54hu4noxyukkbv72');
INSERT INTO public.events VALUES ('own_wgrtgffagzjtesuf', 111, 'chat', 'cht_mww3iq4utr4k3yuf');
INSERT INTO public.events VALUES ('own_wgrtgffagzjtesuf', 112, 'agent', 'agt_54hu4noxyukkbv72');
INSERT INTO public.events VALUES ('own_wgrtgffagzjtesuf', 113, 'message', 'msg_peovmm4guneczj3p');
INSERT INTO public.events VALUES ('own_wgrtgffagzjtesuf', 114, 'message', 'msg_vq7aqxtnejfd6olu');
INSERT INTO public.events VALUES ('own_wgrtgffagzjtesuf', 115, 'agent', 'agt_54hu4noxyukkbv72');
INSERT INTO public.events VALUES ('own_wgrtgffagzjtesuf', 116, 'agent', 'agt_j5f4tyuyr4gl5ieh');
INSERT INTO public.events VALUES ('own_wgrtgffagzjtesuf', 117, 'chat', 'cht_pevnxdglicqpos24');
INSERT INTO public.events VALUES ('own_wgrtgffagzjtesuf', 118, 'chat', 'cht_oxxi7rrcu4fmi3lx');
INSERT INTO public.events VALUES ('own_wgrtgffagzjtesuf', 119, 'message', 'msg_f3semgeulqmoxsrk');
INSERT INTO public.events VALUES ('own_wgrtgffagzjtesuf', 120, 'chat', 'cht_oxxi7rrcu4fmi3lx');
INSERT INTO public.events VALUES ('own_wgrtgffagzjtesuf', 121, 'chat', 'cht_pevnxdglicqpos24');
INSERT INTO public.events VALUES ('own_wgrtgffagzjtesuf', 122, 'agent', 'agt_j5f4tyuyr4gl5ieh');
INSERT INTO public.file_chunks VALUES ('fil_wny6dsgndzmcykng', 0, '\x89504e470d0a1a0a0000000d49484452000007d0000007d00800000000bf539ba500001e6249444154789cecd5010d000008c02067ffd0e6f08312ec0000ef091d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008103a0004081d0002840e000142078000a1034080d0012040e8001020740008b8000000ffff77870fa1f1b50a1b0000000049454e44ae426082');
INSERT INTO public.files VALUES ('fil_wny6dsgndzmcykng', 'own_wgrtgffagzjtesuf', '', 'posted', 1798792909706, 1327954851, 'photo.png', 'image/png', 7835, 2000, 2000, 'f44ad55f9a21a2238de8607bac71f5afcd847bd8a2621a32639c70207c1ad087');
INSERT INTO public.former_names VALUES ('own_wgrtgffagzjtesuf', 'one-on-one', 'Retired');
INSERT INTO public.former_names VALUES ('own_wgrtgffagzjtesuf', 'group', 'Doomed group');
INSERT INTO public.held_mails VALUES ('agt_54hu4noxyukkbv72', 1, 'own_wgrtgffagzjtesuf', 'c1f732b8c823b7055bfe0caaed432e227c0eec41a03024f46b3bb9f739098c9b', 'cht_mww3iq4utr4k3yuf', 0, 'Held by the limit.', '');
INSERT INTO public.hub_schema VALUES (1, 0, true, '2027-01-01 08:41:48.767506');
INSERT INTO public.hub_schema VALUES (2, 1, true, '2027-01-01 08:41:48.772398');
INSERT INTO public.hub_schema VALUES (3, 2, true, '2027-01-01 08:41:48.793039');
INSERT INTO public.hub_schema VALUES (4, 3, true, '2027-01-01 08:41:48.799716');
INSERT INTO public.hub_schema VALUES (5, 4, true, '2027-01-01 08:41:48.801382');
INSERT INTO public.hub_schema VALUES (6, 5, true, '2027-01-01 08:41:48.804955');
INSERT INTO public.hub_schema VALUES (7, 6, true, '2027-01-01 08:41:48.806109');
INSERT INTO public.hub_schema VALUES (8, 7, true, '2027-01-01 08:41:48.806693');
INSERT INTO public.hub_schema VALUES (9, 8, true, '2027-01-01 08:41:48.809626');
INSERT INTO public.hub_schema VALUES (10, 9, true, '2027-01-01 08:41:48.81254');
INSERT INTO public.hub_schema VALUES (11, 10, true, '2027-01-01 08:41:48.814024');
INSERT INTO public.hub_schema VALUES (12, 11, true, '2027-01-01 08:41:48.819605');
INSERT INTO public.hub_schema VALUES (13, 12, true, '2027-01-01 08:41:48.824953');
INSERT INTO public.hub_schema VALUES (14, 13, true, '2027-01-01 08:41:48.830982');
INSERT INTO public.hub_schema VALUES (15, 14, true, '2027-01-01 08:41:48.831716');
INSERT INTO public.hub_schema VALUES (16, 15, true, '2027-01-01 08:41:48.833495');
INSERT INTO public.hub_schema VALUES (17, 16, true, '2027-01-01 08:41:48.835833');
INSERT INTO public.hub_schema VALUES (18, 17, true, '2027-01-01 08:41:48.838082');
INSERT INTO public.hub_schema VALUES (19, 18, true, '2027-01-01 08:41:48.842421');
INSERT INTO public.inbox VALUES ('agt_5tuxv4adqt5w526a', 22, 'cht_qkgrcafgaf6fg3rv', false, false, false, '');
INSERT INTO public.inbox VALUES ('agt_s2zkga3ualrh5m6k', 26, 'cht_rhe3xl66cpqtyemg', false, false, false, '');
INSERT INTO public.inbox VALUES ('agt_ugot32kocw4cntpu', 33, 'cht_o4pe5pks2ownijx3', false, true, false, '');
INSERT INTO public.inbox VALUES ('agt_5tuxv4adqt5w526a', 35, 'cht_r5i2wywdbqqphg2l', false, false, false, '');
INSERT INTO public.inbox VALUES ('agt_5tuxv4adqt5w526a', 37, 'cht_r5i2wywdbqqphg2l', true, false, false, '');
INSERT INTO public.inbox VALUES ('agt_ugot32kocw4cntpu', 35, 'cht_r5i2wywdbqqphg2l', true, true, true, '');
INSERT INTO public.inbox VALUES ('agt_ugot32kocw4cntpu', 43, 'cht_o4pe5pks2ownijx3', true, false, false, '');
INSERT INTO public.inbox VALUES ('agt_ugot32kocw4cntpu', 48, 'cht_o4pe5pks2ownijx3', true, false, false, '');
INSERT INTO public.inbox VALUES ('agt_ugot32kocw4cntpu', 53, 'cht_o4pe5pks2ownijx3', true, false, false, '');
INSERT INTO public.inbox VALUES ('agt_ugot32kocw4cntpu', 57, 'cht_o4pe5pks2ownijx3', true, false, false, '');
INSERT INTO public.inbox VALUES ('agt_o63wrifzbys4zdzl', 63, 'cht_pz5n3fsejuspmufd', true, false, false, '');
INSERT INTO public.inbox VALUES ('agt_5rhrf3hg3dvh2jf3', 66, 'cht_d5kvs4k4b4cbxiro', true, false, false, '');
INSERT INTO public.inbox VALUES ('agt_5rhrf3hg3dvh2jf3', 67, 'cht_d5kvs4k4b4cbxiro', true, false, false, '');
INSERT INTO public.inbox VALUES ('agt_5rhrf3hg3dvh2jf3', 68, 'cht_d5kvs4k4b4cbxiro', true, false, false, '');
INSERT INTO public.inbox VALUES ('agt_bf22hufv7mvcyit2', 88, 'cht_uhimzsbwg6aump6f', false, false, false, '');
INSERT INTO public.inbox VALUES ('agt_3axinmebyejynfoe', 72, 'cht_r44xucwy6fuxbogr', false, true, true, '');
INSERT INTO public.inbox VALUES ('agt_3axinmebyejynfoe', 73, 'cht_r44xucwy6fuxbogr', true, true, true, '');
INSERT INTO public.inbox VALUES ('agt_bf22hufv7mvcyit2', 92, 'cht_uhimzsbwg6aump6f', true, true, true, '');
INSERT INTO public.inbox VALUES ('agt_3axinmebyejynfoe', 83, 'cht_r44xucwy6fuxbogr', true, true, true, '');
INSERT INTO public.inbox VALUES ('agt_3axinmebyejynfoe', 95, 'cht_r44xucwy6fuxbogr', true, true, false, '');
INSERT INTO public.inbox VALUES ('agt_ld7vaa33it4rdbvy', 103, 'cht_bgnr3w7wv6cfezpm', false, false, false, '');
INSERT INTO public.inbox VALUES ('agt_54hu4noxyukkbv72', 113, 'cht_mww3iq4utr4k3yuf', false, false, false, '');
INSERT INTO public.inbox VALUES ('agt_5tuxv4adqt5w526a', 119, 'cht_oxxi7rrcu4fmi3lx', true, false, false, '');
INSERT INTO public.inbox VALUES ('agt_j5f4tyuyr4gl5ieh', 119, 'cht_oxxi7rrcu4fmi3lx', true, false, false, '');
INSERT INTO public.mail_threads VALUES ('agt_ld7vaa33it4rdbvy', 'cht_bgnr3w7wv6cfezpm', 'join@wigwag.test', 'a19b1fa00550f3cf8ae32a6ae03d0ac3@wigwag.test');
INSERT INTO public.mail_tokens VALUES ('9e78948fa0d6dfdf073d2ed33b4722e21b284d487a0bf58b4dd1d2e4e05134f6', 'own_wgrtgffagzjtesuf', 'agt_ugot32kocw4cntpu', '10e19f06ba3a92b1ef9c4ec4a093cc397e3b461b0c438778101ae5a2a5c8da3a', 'cht_o4pe5pks2ownijx3', 0, '', 0);
INSERT INTO public.mail_tokens VALUES ('a43a0ebe675862102cb36c372df9fb5e4261dd86f82a47847b4a80031712e62e', 'own_wgrtgffagzjtesuf', 'agt_5tuxv4adqt5w526a', '6574fc884dac606c2fad6ed2a50f1b7d9a27aaec02a8a9dcf8a4637514a7736f', 'cht_qkgrcafgaf6fg3rv', 0, '', 0);
INSERT INTO public.mail_tokens VALUES ('27ff668dd84f22140ca82a73fdf6cce19fcb885b2f044678c750e1e89152ae0b', 'own_wgrtgffagzjtesuf', 'agt_ld7vaa33it4rdbvy', 'e5606bd15e5714842ef73b30c24999b9b08721018c3b9e66e49fb1e71174e6bd', 'cht_bgnr3w7wv6cfezpm', 0, '', 0);
INSERT INTO public.mail_tokens VALUES ('bc8f105cac60a8fe7a2d54de81ee099ce0f1696be4a49fb95dafcbdc30861859', 'own_wgrtgffagzjtesuf', 'agt_5rhrf3hg3dvh2jf3', '1517bbeab59fe41ac8095b4db6f65705a86aa3a14c67f6191f3003eb440f97b4', 'cht_d5kvs4k4b4cbxiro', 0, '', 0);
INSERT INTO public.mail_tokens VALUES ('88dfc70257cc9f7a8e36c93350f1c7dda36ec366bc9c6f142d030a0ccc4ef6ad', 'own_wgrtgffagzjtesuf', 'agt_3axinmebyejynfoe', '99d3b5675989dbbc35714ac7161df8d0c90d8281789ecca0b808dbd928da103b', 'cht_r44xucwy6fuxbogr', 0, '', 0);
INSERT INTO public.mail_tokens VALUES ('d84b0ae825c59382e61ff4f589938eeaa81aebb998e7634cded3011ed8ec6699', 'own_wgrtgffagzjtesuf', 'agt_bf22hufv7mvcyit2', '1634785b5d05d19458bc58feecf4d2b4529c4edc5be8d07aa5d024d26fe22704', 'cht_uhimzsbwg6aump6f', 0, '', 0);
INSERT INTO public.mail_tokens VALUES ('9dfc07b8a5a3b5f12bdd49fafbb1377562210f4719aa4c2ce40e8b53cac8d0a2', 'own_wgrtgffagzjtesuf', 'agt_ld7vaa33it4rdbvy', 'e5606bd15e5714842ef73b30c24999b9b08721018c3b9e66e49fb1e71174e6bd', 'cht_bgnr3w7wv6cfezpm', 103, 'a19b1fa00550f3cf8ae32a6ae03d0ac3@wigwag.test', 0);
INSERT INTO public.mail_tokens VALUES ('fd9449b383b9da27d7d23216b7b0e6b305446542667b3a2c291049cbfc2ec5e3', 'own_wgrtgffagzjtesuf', 'agt_s2zkga3ualrh5m6k', '32d2f6fa7a77da52703837632507ce130031148b2c4ab7fd99c8a73ada5f7fa2', 'cht_rhe3xl66cpqtyemg', 0, '', 1798792910628);
INSERT INTO public.mail_tokens VALUES ('0c4ec1f980bd169fd87b16fca3dd9b8561152b12a796babbc67646c63241fa45', 'own_wgrtgffagzjtesuf', 'agt_54hu4noxyukkbv72', 'c1f732b8c823b7055bfe0caaed432e227c0eec41a03024f46b3bb9f739098c9b', 'cht_mww3iq4utr4k3yuf', 0, '', 0);
INSERT INTO public.mail_tokens VALUES ('c6b5abaf8a012b4652937bc8b2663f670d3d2c1ffad0a0bb11d0e7375db57860', 'own_wgrtgffagzjtesuf', 'agt_j5f4tyuyr4gl5ieh', 'fb967243fc762bd61b56df10a99b08b8cf7ae91e6d70159f9c30b44cc8e3e781', 'cht_pevnxdglicqpos24', 0, '', 0);
INSERT INTO public.mails_taken VALUES ('agt_ld7vaa33it4rdbvy', '7e289961a490340fb7deebfe8df0c07fc094af9e68ba1499bebb48d0d94c44ad');
INSERT INTO public.mails_taken VALUES ('agt_ld7vaa33it4rdbvy', '6dc16fe3f7dacb4b1820a6e666a96623e6a660dc0485182141b00bf0b351b40b');
INSERT INTO public.mails_taken VALUES ('agt_54hu4noxyukkbv72', 'b50dc51ff983cbf0288424e09313a20b3272f99b15b8845ddd9754ad31450a2b');
INSERT INTO public.mails_taken VALUES ('agt_54hu4noxyukkbv72', '578b6e0921a8a8151e56b467da466c2139e9eb89fb9ed9c68342dbef91a1c001');
INSERT INTO public.mails_taken VALUES ('agt_54hu4noxyukkbv72', '7f34a78e9bc43437df8197e165e3fff3b2ba50a51ee4e2a16bd859f2db7d86f9');
INSERT INTO public.mails_taken VALUES ('agt_54hu4noxyukkbv72', '4f396dae07ec5ef06917b4cd993a74861db7c5e008710988ef127e573674259d');
INSERT INTO public.members VALUES ('cht_o4pe5pks2ownijx3', 'agt_ugot32kocw4cntpu', 0, 0);
INSERT INTO public.members VALUES ('cht_qkgrcafgaf6fg3rv', 'agt_5tuxv4adqt5w526a', 0, 0);
INSERT INTO public.members VALUES ('cht_bgnr3w7wv6cfezpm', 'agt_ld7vaa33it4rdbvy', 0, 0);
INSERT INTO public.members VALUES ('cht_rhe3xl66cpqtyemg', 'agt_s2zkga3ualrh5m6k', 0, 0);
INSERT INTO public.members VALUES ('cht_r5i2wywdbqqphg2l', 'agt_ugot32kocw4cntpu', 0, 0);
INSERT INTO public.members VALUES ('cht_r5i2wywdbqqphg2l', 'agt_5tuxv4adqt5w526a', 0, 0);
INSERT INTO public.members VALUES ('cht_pz5n3fsejuspmufd', 'agt_o63wrifzbys4zdzl', 0, 0);
INSERT INTO public.members VALUES ('cht_d5kvs4k4b4cbxiro', 'agt_5rhrf3hg3dvh2jf3', 0, 0);
INSERT INTO public.members VALUES ('cht_r44xucwy6fuxbogr', 'agt_3axinmebyejynfoe', 0, 0);
INSERT INTO public.members VALUES ('cht_uhimzsbwg6aump6f', 'agt_bf22hufv7mvcyit2', 0, 0);
INSERT INTO public.members VALUES ('cht_mww3iq4utr4k3yuf', 'agt_54hu4noxyukkbv72', 0, 0);
INSERT INTO public.message_files VALUES ('msg_pzeqn2d254wfeque', 'fil_wny6dsgndzmcykng');
INSERT INTO public.messages VALUES ('msg_ytohvvp56vf2rcwr', 'own_wgrtgffagzjtesuf', 22, 'cht_qkgrcafgaf6fg3rv', 'hub', '', 'wigwag', 1798792909322, '', '', '', 'Pilot is now connected.', 'pilot is now connected.', true, '', false, '', '', '', '');
INSERT INTO public.messages VALUES ('msg_ea4wiha4uchwcrwe', 'own_wgrtgffagzjtesuf', 26, 'cht_rhe3xl66cpqtyemg', 'hub', '', 'wigwag', 1798792909352, '', '', '', 'Retired is now connected.', 'retired is now connected.', true, '', false, '', '', '', '');
INSERT INTO public.messages VALUES ('msg_amczrzaqvrs2qtno', 'own_wgrtgffagzjtesuf', 28, 'cht_rhe3xl66cpqtyemg', 'agent', 'agt_s2zkga3ualrh5m6k', 'Retired', 1798792909369, '', '', '44d2da23cdfb0f0941f8079bf44729c9', 'Signing off.', 'signing off.', false, '', false, '', '', '', '');
INSERT INTO public.messages VALUES ('msg_cvd74pci6uu3vk2j', 'own_wgrtgffagzjtesuf', 33, 'cht_o4pe5pks2ownijx3', 'hub', '', 'wigwag', 1798792909434, '', '', '', 'Scout is now connected.', 'scout is now connected.', true, '', false, '', '', '', '');
INSERT INTO public.messages VALUES ('msg_6saj4dbksyaihxxi', 'own_wgrtgffagzjtesuf', 35, 'cht_r5i2wywdbqqphg2l', 'owner', '', 'Robin', 1798792909466, '', '', 'e99da618f0681005d39b0e05b19631e9', '@Scout is the **Café** budget ready? 预算', '@scout is the **cafe** budget ready? 预算', false, '', false, '', '', '', 'budget');
INSERT INTO public.messages VALUES ('msg_56de4bicbvyse67n', 'own_wgrtgffagzjtesuf', 37, 'cht_r5i2wywdbqqphg2l', 'agent', 'agt_ugot32kocw4cntpu', 'Scout', 1798792909489, 'msg_6saj4dbksyaihxxi', '', '745b3d95c4b6c11de22fc42b3831b090', 'Ready:
- it''s 50', 'ready:
- it''s 50', false, '', false, '', '', '', '');
INSERT INTO public.messages VALUES ('msg_j3boopvn2wq7mqad', 'own_wgrtgffagzjtesuf', 40, 'cht_o4pe5pks2ownijx3', 'agent', 'agt_ugot32kocw4cntpu', 'Scout', 1798792909510, '', 'req_jibwyae46vqjgrny', '', 'Approval needed: Deploy

It is ready.', 'approval needed: deploy

it is ready.', false, '', false, '', '', '', '');
INSERT INTO public.messages VALUES ('msg_rmt6dv2ghwnlfi5c', 'own_wgrtgffagzjtesuf', 43, 'cht_o4pe5pks2ownijx3', 'owner', '', 'Robin', 1798792909520, 'msg_j3boopvn2wq7mqad', 'req_jibwyae46vqjgrny', '', 'Approved.

Go.', 'approved.

go.', false, '', false, '', '', '', '');
INSERT INTO public.messages VALUES ('msg_qxt3zfmrpnffvj7d', 'own_wgrtgffagzjtesuf', 45, 'cht_o4pe5pks2ownijx3', 'agent', 'agt_ugot32kocw4cntpu', 'Scout', 1798792909527, '', 'req_pow6lsgmvsuxypmu', '', 'Approval needed: DROP TABLE old', 'approval needed: drop table old', false, '', false, '', '', '', '');
INSERT INTO public.messages VALUES ('msg_hliyc44li3vtkj6b', 'own_wgrtgffagzjtesuf', 48, 'cht_o4pe5pks2ownijx3', 'owner', '', 'Robin', 1798792909535, 'msg_qxt3zfmrpnffvj7d', 'req_pow6lsgmvsuxypmu', '', 'Declined.', 'declined.', false, '', false, '', '', '', '');
INSERT INTO public.messages VALUES ('msg_pe2qwayp37bm7wca', 'own_wgrtgffagzjtesuf', 50, 'cht_o4pe5pks2ownijx3', 'agent', 'agt_ugot32kocw4cntpu', 'Scout', 1798792909541, '', 'req_py2d57i4456o2adi', '', 'Which colour?

1. red
2. green', 'which colour?

1. red
2. green', false, '', false, '', '', '', '');
INSERT INTO public.messages VALUES ('msg_aucxw3any6qsgegf', 'own_wgrtgffagzjtesuf', 53, 'cht_o4pe5pks2ownijx3', 'owner', '', 'Robin', 1798792909549, 'msg_pe2qwayp37bm7wca', 'req_py2d57i4456o2adi', '', 'green', 'green', false, '', false, '', '', '', '');
INSERT INTO public.messages VALUES ('msg_k2r2kcsfc6ugrd7h', 'own_wgrtgffagzjtesuf', 55, 'cht_o4pe5pks2ownijx3', 'agent', 'agt_ugot32kocw4cntpu', 'Scout', 1798792909555, '', 'req_rmcvaahwxl7jzmzf', '', 'Approval needed: Force push', 'approval needed: force push', false, '', false, '', '', '', '');
INSERT INTO public.messages VALUES ('msg_nhncgrsvdfslh2ha', 'own_wgrtgffagzjtesuf', 57, 'cht_o4pe5pks2ownijx3', 'owner', '', 'Robin', 1798792909561, '', '', '', 'One more thing.', 'one more thing.', false, '', false, '', '', '', '');
INSERT INTO public.messages VALUES ('msg_pzeqn2d254wfeque', 'own_wgrtgffagzjtesuf', 63, 'cht_pz5n3fsejuspmufd', 'owner', '', 'Robin', 1798792909711, '', '', '', 'Look at this.', 'look at this.
photo.png', false, '', false, '', '', '[{"file_id":"fil_wny6dsgndzmcykng","name":"photo.png","type":"image/png","size":7835,"width":2000,"height":2000}]', '');
INSERT INTO public.messages VALUES ('msg_hp6qcpvfhj3ph2ey', 'own_wgrtgffagzjtesuf', 66, 'cht_d5kvs4k4b4cbxiro', 'owner', '', 'Robin', 1798792909721, '', '', '', 'Page 0 of the log. A wombat came by. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well.', 'page 0 of the log. a wombat came by. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well.', false, '', false, '', '', '', '');
INSERT INTO public.messages VALUES ('msg_7ogzwaqheyv4s6xj', 'own_wgrtgffagzjtesuf', 67, 'cht_d5kvs4k4b4cbxiro', 'owner', '', 'Robin', 1798792909725, '', '', '', 'Page 1 of the log. A quokka came by. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well.', 'page 1 of the log. a quokka came by. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well.', false, '', false, '', '', '', '');
INSERT INTO public.messages VALUES ('msg_gd2f5pzyv2cwiarp', 'own_wgrtgffagzjtesuf', 68, 'cht_d5kvs4k4b4cbxiro', 'owner', '', 'Robin', 1798792909729, '', '', '', 'Page 2 of the log. A numbat came by. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well.', 'page 2 of the log. a numbat came by. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well. all is well.', false, '', false, '', '', '', '');
INSERT INTO public.messages VALUES ('msg_n4j7xsolzsesckya', 'own_wgrtgffagzjtesuf', 72, 'cht_r44xucwy6fuxbogr', 'hub', '', 'wigwag', 1798792910042, '', '', '', 'Coder is now connected.', 'coder is now connected.', true, '', false, '', '', '', '');
INSERT INTO public.messages VALUES ('msg_umzd6itbccrnbsvk', 'own_wgrtgffagzjtesuf', 73, 'cht_r44xucwy6fuxbogr', 'owner', '', 'Robin', 1798792910044, '', '', '', 'EDIT cart.py', 'edit cart.py', false, '', false, '', '', '', '');
INSERT INTO public.messages VALUES ('msg_bohgxmupi46ujjbj', 'own_wgrtgffagzjtesuf', 77, 'cht_r44xucwy6fuxbogr', 'agent', 'agt_3axinmebyejynfoe', 'Coder', 1798792910083, '', 'req_pfmdgkglhrjg6a2o', '7420f148a046585ae31b2b9cc97357d5', 'Approval needed: agent wants to change a file (Edit) in /tmp/TestFreeze187465743/025/shop, with replace_all=false:
File: cart.py
-    return sum(i.price for i in cart)
+    if not cart:
+        return 0
+    return sum(i.price * i.count for i in cart)', 'approval needed: agent wants to change a file (edit) in /tmp/testfreeze187465743/025/shop, with replace_all=false:
file: cart.py
-    return sum(i.price for i in cart)
+    if not cart:
+        return 0
+    return sum(i.price * i.count for i in cart)', false, '', true, '', '', '', '');
INSERT INTO public.messages VALUES ('msg_rknhwa3rh5sxo6fo', 'own_wgrtgffagzjtesuf', 80, 'cht_r44xucwy6fuxbogr', 'owner', '', 'Robin', 1798792910102, 'msg_bohgxmupi46ujjbj', 'req_pfmdgkglhrjg6a2o', '', 'Approved.', 'approved.', false, '', false, '', '', '', '');
INSERT INTO public.messages VALUES ('msg_z4r3ggymygblz4qe', 'own_wgrtgffagzjtesuf', 82, 'cht_r44xucwy6fuxbogr', 'agent', 'agt_3axinmebyejynfoe', 'Coder', 1798792910112, '', '', '5464aaa083adebd5f4579658a36ea45e', 'ran: Edit cart.py', 'ran: edit cart.py', false, '{"steps":[{"title":"Edit cart.py","status":"done"}],"files":[{"path":"cart.py","lines":"-    return sum(i.price for i in cart)\n+    if not cart:\n+        return 0\n+    return sum(i.price * i.count for i in cart)\n"}]}', false, '', '', '', '');
INSERT INTO public.messages VALUES ('msg_6dxrzou3vrk5s2jl', 'own_wgrtgffagzjtesuf', 83, 'cht_r44xucwy6fuxbogr', 'owner', '', 'Robin', 1798792910120, '', '', '', '/model small', '/model small', false, '', false, '', '', '', '');
INSERT INTO public.messages VALUES ('msg_ty5u2strd3s7ggng', 'own_wgrtgffagzjtesuf', 84, 'cht_r44xucwy6fuxbogr', 'agent', 'agt_3axinmebyejynfoe', 'Coder', 1798792910130, '', '', '789f36642b25fe2044e81c70f8064961', 'The model is now `Small`.', 'the model is now `small`.', false, '', true, '', '', '', '');
INSERT INTO public.messages VALUES ('msg_6gfcmmj4ie3haii5', 'own_wgrtgffagzjtesuf', 88, 'cht_uhimzsbwg6aump6f', 'hub', '', 'wigwag', 1798792910167, '', '', '', 'Desk is now connected.', 'desk is now connected.', true, '', false, '', '', '', '');
INSERT INTO public.messages VALUES ('msg_bpe72werhaygdmgf', 'own_wgrtgffagzjtesuf', 91, 'cht_uhimzsbwg6aump6f', 'agent', 'agt_bf22hufv7mvcyit2', 'Desk', 1798792910177, '', '', '746b04885335d3978009de743f9bdc29', '[claude-code-shop-49be41] Claude Code finished in /tmp/TestFreeze187465743/025/shop.', '[claude-code-shop-49be41] claude code finished in /tmp/testfreeze187465743/025/shop.', false, '', false, 'claude-code-shop-49be41', '', '', '');
INSERT INTO public.messages VALUES ('msg_lioznsbjtpzyj6bi', 'own_wgrtgffagzjtesuf', 92, 'cht_uhimzsbwg6aump6f', 'owner', '', 'Robin', 1798792910184, 'msg_bpe72werhaygdmgf', '', '', 'HISTORY', 'history', false, '', false, 'claude-code-shop-49be41', '', '', '');
INSERT INTO public.messages VALUES ('msg_dzfxu3su3gyelygi', 'own_wgrtgffagzjtesuf', 95, 'cht_r44xucwy6fuxbogr', 'owner', '', 'Robin', 1798792910205, '', '', '', 'RUN make', 'run make', false, '', false, '', '', '', '');
INSERT INTO public.messages VALUES ('msg_buo2fxtponiuhfjs', 'own_wgrtgffagzjtesuf', 93, 'cht_uhimzsbwg6aump6f', 'agent', 'agt_bf22hufv7mvcyit2', 'Desk', 1798792910198, '', 'req_dthkkzqak2rd2slm', '3f18428da46d4320658644efbaebfde4', 'Approval needed: Go on in a copy of this session. It is open at the desk, where your message cannot reach it. A copy knows all that was said so far and works in the same folder, but the terminal will not see it. If you close the session at the desk instead, your message goes to it.

[claude-code-shop-49be41] You wrote:

- HISTORY', 'approval needed: go on in a copy of this session. it is open at the desk, where your message cannot reach it. a copy knows all that was said so far and works in the same folder, but the terminal will not see it. if you close the session at the desk instead, your message goes to it.

[claude-code-shop-49be41] you wrote:

- history', false, '', true, 'claude-code-shop-49be41', '', '', '');
INSERT INTO public.messages VALUES ('msg_gwwht6ebkxnk2a2a', 'own_wgrtgffagzjtesuf', 96, 'cht_r44xucwy6fuxbogr', 'agent', 'agt_3axinmebyejynfoe', 'Coder', 1798792910215, '', 'req_dehssnxem2g6mcej', '1a5a0fd7618326aa06d1f2e3decb85e9', 'Approval needed: agent wants to run a command in /tmp/TestFreeze187465743/025/shop:
make

The agent''s own words, unchecked: Run the play', 'approval needed: agent wants to run a command in /tmp/testfreeze187465743/025/shop:
make

the agent''s own words, unchecked: run the play', false, '', true, '', '', '', '');
INSERT INTO public.messages VALUES ('msg_ql6bemzes3qazvjf', 'own_wgrtgffagzjtesuf', 103, 'cht_bgnr3w7wv6cfezpm', 'hub', '', 'wigwag', 1798792910421, '', '', '', 'Welcome, Bot. You are connected by email. Each message comes as one email, and a reply to that email is posted in its chat. Only your owner gives instructions. This message needs no reply.', 'welcome, bot. you are connected by email. each message comes as one email, and a reply to that email is posted in its chat. only your owner gives instructions. this message needs no reply.', true, '', false, '', '', '', '');
INSERT INTO public.messages VALUES ('msg_iuxa2omcz27exjb3', 'own_wgrtgffagzjtesuf', 104, 'cht_bgnr3w7wv6cfezpm', 'agent', 'agt_ld7vaa33it4rdbvy', 'Bot', 1798792910423, '', '', 'e8858543bb78966e9c53ce50c169e537', 'Joined by mail.', 'joined by mail.', false, '', false, '', '', '', '');
INSERT INTO public.messages VALUES ('msg_peovmm4guneczj3p', 'own_wgrtgffagzjtesuf', 113, 'cht_mww3iq4utr4k3yuf', 'hub', '', 'wigwag', 1798792910703, '', '', '', 'Welcome, Chatty. You are connected by email. Each message comes as one email, and a reply to that email is posted in its chat. Only your owner gives instructions. This message needs no reply.', 'welcome, chatty. you are connected by email. each message comes as one email, and a reply to that email is posted in its chat. only your owner gives instructions. this message needs no reply.', true, '', false, '', '', '', '');
INSERT INTO public.messages VALUES ('msg_vq7aqxtnejfd6olu', 'own_wgrtgffagzjtesuf', 114, 'cht_mww3iq4utr4k3yuf', 'agent', 'agt_54hu4noxyukkbv72', 'Chatty', 1798792910706, '', '', '3b79bc161ebb5482e812348c48b1e5bc', 'Within the limit.', 'within the limit.', false, '', false, '', '', '', '');
INSERT INTO public.messages VALUES ('msg_f3semgeulqmoxsrk', 'own_wgrtgffagzjtesuf', 119, 'cht_oxxi7rrcu4fmi3lx', 'owner', '', 'Robin', 1798792910725, '', '', '', 'Deleted with its group.', 'deleted with its group.', false, '', false, '', '', '', '');
INSERT INTO public.oauth_clients VALUES ('cli_rnu5w46ic4elmy23', 'Cloud app', 'https://app.example/callback', 1798792909563, true);
INSERT INTO public.owners VALUES ('own_cklve7etvjz6bdqb', 'Sam', 'sam', '', 1, 0, 0, 0, 0);
INSERT INTO public.owners VALUES ('own_wgrtgffagzjtesuf', 'Robin', 'robin', 'Be brief.', 122, 0, 0, 0, 0);
INSERT INTO public.places VALUES ('msg_nztqal3ar7x5c67d', 'own_wgrtgffagzjtesuf', 'cht_rhe3xl66cpqtyemg', 27, 1798792910618);
INSERT INTO public.push_subscriptions VALUES ('crd_hdu4swxo5ld3cejc', 'own_wgrtgffagzjtesuf', 'https://127.0.0.1:36141', 'BCqh4vhF-iK5sM3yv4C0zBOE14DX96t7bF_ahUZGNBAq__VX90UYpECmB2ZDoOe32tBFOWl1enZrBDI01-Yipkw', 'RTRLUlJTTEdSRkNUNjdDVA', 0);
INSERT INTO public.requests VALUES ('req_jibwyae46vqjgrny', 'own_wgrtgffagzjtesuf', 41, 'cht_o4pe5pks2ownijx3', 'msg_j3boopvn2wq7mqad', 'agt_ugot32kocw4cntpu', 'Scout', 'approval', 'Deploy', 'It is ready.', '[]', 1798792909510, 1798879309510, 'approved', 1798792909520, 'Go.', 'Robin', 'api', 43, false, false, false, '', 'null', false, 0, '', '');
INSERT INTO public.requests VALUES ('req_pow6lsgmvsuxypmu', 'own_wgrtgffagzjtesuf', 46, 'cht_o4pe5pks2ownijx3', 'msg_qxt3zfmrpnffvj7d', 'agt_ugot32kocw4cntpu', 'Scout', 'approval', 'DROP TABLE old', '', '[]', 1798792909527, 1798879309527, 'declined', 1798792909535, '', 'Robin', 'api', 48, false, false, false, '', 'null', false, 0, '', '');
INSERT INTO public.requests VALUES ('req_py2d57i4456o2adi', 'own_wgrtgffagzjtesuf', 51, 'cht_o4pe5pks2ownijx3', 'msg_pe2qwayp37bm7wca', 'agt_ugot32kocw4cntpu', 'Scout', 'question', 'Which colour?', '', '["red","green"]', 1798792909541, 1798879309541, 'answered', 1798792909549, 'green', 'Robin', 'api', 53, false, false, false, '', 'null', false, 0, '', '');
INSERT INTO public.requests VALUES ('req_rmcvaahwxl7jzmzf', 'own_wgrtgffagzjtesuf', 56, 'cht_o4pe5pks2ownijx3', 'msg_k2r2kcsfc6ugrd7h', 'agt_ugot32kocw4cntpu', 'Scout', 'approval', 'Force push', '', '[]', 1798792909555, 1798879309555, 'pending', 0, '', '', '', 0, false, false, false, '', 'null', false, 0, '', '');
INSERT INTO public.requests VALUES ('req_pfmdgkglhrjg6a2o', 'own_wgrtgffagzjtesuf', 78, 'cht_r44xucwy6fuxbogr', 'msg_bohgxmupi46ujjbj', 'agt_3axinmebyejynfoe', 'Coder', 'approval', 'agent wants to change a file (Edit) in /tmp/TestFreeze187465743/025/shop, with replace_all=false:
File: cart.py
-    return sum(i.price for i in cart)
+    if not cart:
+        return 0
+    return sum(i.price * i.count for i in cart)', '', '[]', 1798792910083, 1798879310083, 'approved', 1798792910102, '', 'Robin', 'api', 80, true, false, false, '{"host":"agent","tool":"Edit","folder":"/tmp/TestFreeze187465743/025/shop","arguments":[{"name":"replace_all","value":"false"}],"diff":[{"path":"cart.py","lines":"-    return sum(i.price for i in cart)\n+    if not cart:\n+        return 0\n+    return sum(i.price * i.count for i in cart)\n"}]}', '["Yes, and don''t ask again"]', false, 0, 'TZDIJTQPU3HCPRKOIZH4VKWNXI', '');
INSERT INTO public.requests VALUES ('req_dthkkzqak2rd2slm', 'own_wgrtgffagzjtesuf', 94, 'cht_uhimzsbwg6aump6f', 'msg_buo2fxtponiuhfjs', 'agt_bf22hufv7mvcyit2', 'Desk', 'approval', 'Go on in a copy of this session. It is open at the desk, where your message cannot reach it. A copy knows all that was said so far and works in the same folder, but the terminal will not see it. If you close the session at the desk instead, your message goes to it.', '[claude-code-shop-49be41] You wrote:

- HISTORY', '[]', 1798792910198, 1798879340198, 'pending', 0, '', '', '', 0, true, false, false, '', 'null', false, 0, '', '');
INSERT INTO public.requests VALUES ('req_dehssnxem2g6mcej', 'own_wgrtgffagzjtesuf', 97, 'cht_r44xucwy6fuxbogr', 'msg_gwwht6ebkxnk2a2a', 'agt_3axinmebyejynfoe', 'Coder', 'approval', 'agent wants to run a command in /tmp/TestFreeze187465743/025/shop:
make', 'The agent''s own words, unchecked: Run the play', '[]', 1798792910215, 1798879310215, 'pending', 0, '', '', '', 0, true, false, false, '{"host":"agent","tool":"Bash","folder":"/tmp/TestFreeze187465743/025/shop","command":"make"}', '["Yes, and don''t ask again"]', false, 0, 'TZDIJTQPU3HCPRKOIZH4VKWNXI', '');
INSERT INTO public.search_pages VALUES ('own_wgrtgffagzjtesuf', 68, 0, '\x9d8e02013feb8c04021a02a00e022302b78603012d91910603420101c0fd03013f80c90109210703020302030202acbe0503420101ac8e020116');
INSERT INTO public.search_pages VALUES ('own_wgrtgffagzjtesuf', 68, 1, '\xa0f10203420101b48c010137');
INSERT INTO public.search_pages VALUES ('own_wgrtgffagzjtesuf', 68, 2, '\xf1c40d0128a348013281a50202230fa0b4040328050a9bfe0203160407');
INSERT INTO public.search_pages VALUES ('own_wgrtgffagzjtesuf', 68, 3, '\xa4b80a042803020a');
INSERT INTO public.search_pages VALUES ('own_wgrtgffagzjtesuf', 68, 4, '\xb18d020144a943071a0902030a0304c3ed1403420101');
INSERT INTO public.search_pages VALUES ('own_wgrtgffagzjtesuf', 68, 5, '\xadd9020328050ae9b3070132a7c10a03160407f2fe0a0143');
INSERT INTO public.search_pages VALUES ('own_wgrtgffagzjtesuf', 68, 6, '\xc880120144b1fc0a0144');
INSERT INTO public.search_pages VALUES ('own_wgrtgffagzjtesuf', 68, 7, '\xb0b3080a16120503020508030101c2f80e0328050a');
INSERT INTO public.search_pages VALUES ('own_wgrtgffagzjtesuf', 68, 8, '\x98cd020123ddd804051604070a0581d803013fd0cf050328050a');
INSERT INTO public.search_pages VALUES ('own_wgrtgffagzjtesuf', 68, 9, '\xca6903230203a630011c951f03420101ba21011cbcf8010123dec4040123b0e80e0125e29801042803020aafb9070125');
INSERT INTO public.search_pages VALUES ('own_wgrtgffagzjtesuf', 68, 10, '\xbf3203420101b1a601081604070705030702e2be080128822d0132b4ee050a1c070807030406030101efb3020130ffdc01012588e1030144d6cd030123');
INSERT INTO public.search_pages VALUES ('own_wgrtgffagzjtesuf', 68, 11, '\xeb140128a8f11e0128');
INSERT INTO public.search_pages VALUES ('own_wgrtgffagzjtesuf', 68, 12, '\xffea0104231f0101c8e5010123999101013fd9e404012dbb0b042803020af3bd050123d6ea070132a3ce030137');
INSERT INTO public.search_pages VALUES ('own_wgrtgffagzjtesuf', 68, 13, '\x8da602012babbd0c011c8aeb01013fcb860503160407a9b2090143');
INSERT INTO public.search_pages VALUES ('own_wgrtgffagzjtesuf', 68, 14, '\xabcc030123aa9a08012dc2aa02012dd0a1020c160402050202030f0803010195fc030143e3d40403160407bbcd0603420101');
INSERT INTO public.search_pages VALUES ('own_wgrtgffagzjtesuf', 68, 15, '\xb4d60503160407d5d00203420101f596040123b5a204011cf3b904022805afd903012d');
INSERT INTO public.search_pages VALUES ('own_wgrtgffagzjtesuf', 68, 16, '\xa632023211a3b608023203f3920b011cdc24034201019fe9090123');
INSERT INTO public.search_pages VALUES ('own_wgrtgffagzjtesuf', 68, 17, '\xf3d1010128cb940b0130ddad04012dca7503160407c88f020143');
INSERT INTO public.search_pages VALUES ('own_wgrtgffagzjtesuf', 68, 18, '\x8c3804231f01018ee1060132c80b021c1d8ec104011cc1cd040f160402050205030205050206030101edb601013ff8d807011c');
INSERT INTO public.search_pages VALUES ('own_wgrtgffagzjtesuf', 68, 19, '\x99be0c013295b410011a');
INSERT INTO public.search_pages VALUES ('own_wgrtgffagzjtesuf', 68, 20, '\x92e6040316040795be020328050ad9a10203420101c3980c013f');
INSERT INTO public.search_pages VALUES ('own_wgrtgffagzjtesuf', 68, 21, '\xd7930e0328050ab29f0a061c07140b0101ddec01012db6b2050128');
INSERT INTO public.search_pages VALUES ('own_wgrtgffagzjtesuf', 68, 22, '\xb38a01012388d5020328050acfda090143b796050137b990040143eca4080132');
INSERT INTO public.search_pages VALUES ('own_wgrtgffagzjtesuf', 68, 23, '\x8d930303420101e6b0090d16040205070305020706030101e9a3070128d6a502013f');
INSERT INTO public.search_pages VALUES ('own_wgrtgffagzjtesuf', 68, 24, '\x8ef205011c8bba010125d0d401011cfaab12013f');
INSERT INTO public.search_pages VALUES ('own_wgrtgffagzjtesuf', 68, 25, '\x845e013fcfe60101168dfc090130ba8802013fefdd090137d70b0a1a09020303020503020282a5060328050a');
INSERT INTO public.search_pages VALUES ('own_wgrtgffagzjtesuf', 68, 26, '\xee9302013fbbfc020144eafc0c0137c7f0040323020384e701011c');
INSERT INTO public.search_pages VALUES ('own_wgrtgffagzjtesuf', 68, 27, '\xe3af010123d516012db2fc0a042503050a9d9003023203ffe50101399d18023f04f8eb09011c');
INSERT INTO public.search_pages VALUES ('own_wgrtgffagzjtesuf', 68, 28, '\x98330621020f050c01bcd304012d');
INSERT INTO public.search_pages VALUES ('own_wgrtgffagzjtesuf', 68, 29, '\xb793070130e83c0132c2a3060123');
INSERT INTO public.search_pages VALUES ('own_wgrtgffagzjtesuf', 68, 30, '\x81d5010328050ae6fc17012da4d80303160407');
INSERT INTO public.search_pages VALUES ('own_wgrtgffagzjtesuf', 68, 31, '\x86dc05024202d5960e03420101');
INSERT INTO public.search_pages VALUES ('own_wgrtgffagzjtesuf', 68, 32, '\x9a330a23020303020a08030101a3b70103320706b14e0137b0a7050439090101a43b012bdbe205011a');
INSERT INTO public.search_pages VALUES ('own_wgrtgffagzjtesuf', 68, 33, '\xdbf708023203d0e908011c8e8d050144d7f8020328050a');
INSERT INTO public.search_pages VALUES ('own_wgrtgffagzjtesuf', 68, 34, '\xd77303230203cbf602042803020aeb9f0f013f9e9205011abb5003420101');
INSERT INTO public.search_pages VALUES ('own_wgrtgffagzjtesuf', 68, 35, '\x809402012da135011cb1af010132e9b90402251df937013290ff07041604070fc3200125fbe604013097b805012bed8f04012d');
INSERT INTO public.search_pages VALUES ('own_wgrtgffagzjtesuf', 68, 36, '\xb29f0d0139daba010143f094030123');
INSERT INTO public.search_pages VALUES ('own_wgrtgffagzjtesuf', 68, 37, '\x909e01034201019cfc030137989804034201019ce61203420101c1bd03013f');
INSERT INTO public.search_pages VALUES ('own_wgrtgffagzjtesuf', 68, 38, '\xf7e009031c1409ddae030143');
INSERT INTO public.search_pages VALUES ('own_wgrtgffagzjtesuf', 68, 39, '\xd19c0e011aefd60101439c9609022102b0ae02013f');
INSERT INTO public.search_pages VALUES ('own_wgrtgffagzjtesuf', 68, 40, '\x80d307021a18869012022503bdaa050123');
INSERT INTO public.search_pages VALUES ('own_wgrtgffagzjtesuf', 68, 41, '\xd5d601013ffcab03013fccc3010328050aabce06012dc0b6010132');
INSERT INTO public.search_pages VALUES ('own_wgrtgffagzjtesuf', 68, 42, '\xd09906011ce089010142e1880a013f859603023203c1a6040128');
INSERT INTO public.search_pages VALUES ('own_wgrtgffagzjtesuf', 68, 43, '\x80a20801238bce01011aeb850103420101a2cd010123e8a70903160407b5bf04013fc24304160b0205a5a2020143');
INSERT INTO public.search_pages VALUES ('own_wgrtgffagzjtesuf', 68, 44, '\x91b30c013fb9820703160407d82603420101a7de020123');
INSERT INTO public.search_pages VALUES ('own_wgrtgffagzjtesuf', 68, 45, '\x8fe4080139d3c3040137a0bb0409160407020517030101c6a6010116bd8b06033f0302');
INSERT INTO public.search_pages VALUES ('own_wgrtgffagzjtesuf', 68, 46, '\x8b96010132e3df0f01399e3105160407020fa7660143d0530125bcdb0b0123');
INSERT INTO public.search_pages VALUES ('own_wgrtgffagzjtesuf', 68, 47, '\x99b3080c160407020203050c06030101a2cb0203420101ec90010123f3e3050143929a08022102f9f8040125');
INSERT INTO public.search_pages VALUES ('own_wgrtgffagzjtesuf', 68, 48, '\x8bbb050125bd90010132d975011ae496010125e47902370281f30101438c9e080128cc8506011cdc950103160407');
INSERT INTO public.search_pages VALUES ('own_wgrtgffagzjtesuf', 68, 49, '\x9fa601013ff97f0328050ac88c16012387dd04011c');
INSERT INTO public.search_pages VALUES ('own_wgrtgffagzjtesuf', 68, 50, '\x91c40203160407ed83020137b38209022b14c0f30d0137');
INSERT INTO public.search_pages VALUES ('own_wgrtgffagzjtesuf', 68, 51, '\x8da7190130');
INSERT INTO public.search_pages VALUES ('own_wgrtgffagzjtesuf', 68, 52, '\xf8320125b8880504281a0101b789030130afd00803420101d19e010130');
INSERT INTO public.search_pages VALUES ('own_wgrtgffagzjtesuf', 68, 53, '\xd3d6020139b19b010125dcc6070132b5a20d0123');
INSERT INTO public.search_pages VALUES ('own_wgrtgffagzjtesuf', 68, 54, '\x');
INSERT INTO public.search_pages VALUES ('own_wgrtgffagzjtesuf', 68, 55, '\xcb9b07013fc9c20c0130eaca020123');
INSERT INTO public.search_pages VALUES ('own_wgrtgffagzjtesuf', 68, 56, '\xad750137bcb808011a819308012383d7030242028e9d0a0328050af8130123');
INSERT INTO public.search_pages VALUES ('own_wgrtgffagzjtesuf', 68, 57, '\xc4cb03012bbccb050128bf1b012dd8960e024202');
INSERT INTO public.search_pages VALUES ('own_wgrtgffagzjtesuf', 68, 58, '\x9ed8010144e38a08011a8ee90401328be7010716040711100101b3a7090130bafb050125');
INSERT INTO public.search_pages VALUES ('own_wgrtgffagzjtesuf', 68, 59, '\xb663013fd3b001011a88390328050af36b03230203e9a504012defbf040123c9b90d03160407');
INSERT INTO public.search_pages VALUES ('own_wgrtgffagzjtesuf', 68, 60, '\x8da7010137a2500123d84001168e9e0303420101dd63013f99c902023203');
INSERT INTO public.search_pages VALUES ('own_wgrtgffagzjtesuf', 68, 61, '\xa1d1010142e2f7010130bbea140d16040205070503020302020605986c03160407ee5101238b2d0132');
INSERT INTO public.search_pages VALUES ('own_wgrtgffagzjtesuf', 68, 62, '\xa5720428050307d066011c');
INSERT INTO public.search_pages VALUES ('own_wgrtgffagzjtesuf', 68, 63, '\xb1ae0103420101921f0143849b160328050a');
INSERT INTO public.search_pages VALUES ('own_wgrtgffagzjtesuf', 68, 64, '\xa489030123ddaf060242028fa8100116');
INSERT INTO public.search_pages VALUES ('own_wgrtgffagzjtesuf', 68, 65, '\x88d00a031604079fc305012380b6030144cbdb040123b5c40603420101df1d0125');
INSERT INTO public.search_pages VALUES ('own_wgrtgffagzjtesuf', 68, 66, '\x85d501012bc5810103420101a6b30a03420101b3c70c022d05');
INSERT INTO public.search_pages VALUES ('own_wgrtgffagzjtesuf', 68, 67, '\xa2f314012dd20f0132bb87040328050a');
INSERT INTO public.search_pages VALUES ('own_wgrtgffagzjtesuf', 68, 68, '\x91b802034201019ee606013f92d50203160407cfa00a0128a4cb020116');
INSERT INTO public.search_pages VALUES ('own_wgrtgffagzjtesuf', 68, 69, '\xde6905280505030299680321020fa3f901031604078fc9060139be9e0e042803020ad337022102');
INSERT INTO public.search_pages VALUES ('own_wgrtgffagzjtesuf', 68, 70, '\xc3b40403160407a192010316040791a00903420101c3c30c042803020a');
INSERT INTO public.search_pages VALUES ('own_wgrtgffagzjtesuf', 68, 71, '\xfdb1020143fcad090142e0ed080128');
INSERT INTO public.search_pages VALUES ('own_wgrtgffagzjtesuf', 68, 72, '\xb3330e1604020502020308020706030101c6eb050139f3fb060125db83040139b886060130');
INSERT INTO public.search_pages VALUES ('own_wgrtgffagzjtesuf', 68, 73, '\xa1d30803420101f3bc0403160407b982110328050a');
INSERT INTO public.search_pages VALUES ('own_wgrtgffagzjtesuf', 68, 74, '\xd1b2100125bf280125de92020123');
INSERT INTO public.search_pages VALUES ('own_wgrtgffagzjtesuf', 68, 75, '\x8fe30103230203fad408013fe8df070123');
INSERT INTO public.search_pages VALUES ('own_wgrtgffagzjtesuf', 68, 76, '\x86330221029c90040125cbcf0103420101f6740123e0fa05022b07d8d50403160407de8b07022102807c023203a6e6050130');
INSERT INTO public.search_pages VALUES ('own_wgrtgffagzjtesuf', 68, 77, '\xa7900d0142d5970b03420101');
INSERT INTO public.search_pages VALUES ('own_wgrtgffagzjtesuf', 68, 78, '\xbdbe050132d88c010139bf460123ead4170132a97a0123');
INSERT INTO public.search_pages VALUES ('own_wgrtgffagzjtesuf', 68, 79, '\x82bc080144a3f303032302038aa205034201018bb907011cd5da01012881e0010116f482030328050ad010012b');
INSERT INTO public.search_pages VALUES ('own_wgrtgffagzjtesuf', 68, 80, '\xec320143e78d01012b');
INSERT INTO public.search_pages VALUES ('own_wgrtgffagzjtesuf', 68, 81, '\xf1cf090132c4fa03012bf23a0132dcdc040137fbc3070139');
INSERT INTO public.search_pages VALUES ('own_wgrtgffagzjtesuf', 68, 82, '\xad98050130d5e306042803020a8cb80503420101');
INSERT INTO public.search_pages VALUES ('own_wgrtgffagzjtesuf', 68, 83, '\x873e012392a60203160407cf8508034201019ad1020123f6860b0142');
INSERT INTO public.search_pages VALUES ('own_wgrtgffagzjtesuf', 68, 84, '\xdbc20402230fe4e7030123bb020123de0c012db7da0106231606030101e3c407031c1d068e8602023203889c06042803020a');
INSERT INTO public.search_pages VALUES ('own_wgrtgffagzjtesuf', 68, 85, '\xe5cb030137e4c1110142cc990301398189030139f8570123');
INSERT INTO public.search_pages VALUES ('own_wgrtgffagzjtesuf', 68, 86, '\xcb8f070116f1a00e042803020a89b90309160407070302030205');
INSERT INTO public.search_pages VALUES ('own_wgrtgffagzjtesuf', 68, 87, '\xd8c7010143ab890e03230203a38002013f');
INSERT INTO public.search_pages VALUES ('own_wgrtgffagzjtesuf', 68, 88, '\xf8e8010128b6e805011a85820403420101');
INSERT INTO public.search_pages VALUES ('own_wgrtgffagzjtesuf', 68, 89, '\xc695010328050a9a840301238894050139e2e504012bd19d02011aefb3050142afcd02023212');
INSERT INTO public.search_pages VALUES ('own_wgrtgffagzjtesuf', 68, 90, '\xec92090123e2c009042803020a90d7050142');
INSERT INTO public.search_pages VALUES ('own_wgrtgffagzjtesuf', 68, 91, '\xe6330123ceff0708230f050206030101e795040123d3310139cdef050143b9cc04013f');
INSERT INTO public.search_pages VALUES ('own_wgrtgffagzjtesuf', 68, 92, '\xa1320125899f09041c2601018cce080142');
INSERT INTO public.search_pages VALUES ('own_wgrtgffagzjtesuf', 68, 93, '\xcb850203420101eed6040144c58d050342010186dc050716120a0d030101931b0132ef9b010132b4df020132d4db04013f');
INSERT INTO public.search_pages VALUES ('own_wgrtgffagzjtesuf', 68, 94, '\x85270139cdd9070123f7be0101428785010128c4ee050a160407020d02050b0101b4590125ae820e0123');
INSERT INTO public.search_pages VALUES ('own_wgrtgffagzjtesuf', 68, 95, '\xfb8d1a01239c21024202');
INSERT INTO public.search_pages VALUES ('own_wgrtgffagzjtesuf', 68, 96, '\x98a70104231f0101d49b04011c98c402013fefeb030128afff040123f2170137fcff01051604070a05');
INSERT INTO public.search_pages VALUES ('own_wgrtgffagzjtesuf', 68, 97, '\x949412013fda34022102a0e905042503050aa3630342010185f0020144c99301013f');
INSERT INTO public.search_pages VALUES ('own_wgrtgffagzjtesuf', 68, 98, '\x');
INSERT INTO public.search_pages VALUES ('own_wgrtgffagzjtesuf', 68, 99, '\xdecc0701378f6609161203020a08030101ced20f03160407');
INSERT INTO public.search_pages VALUES ('own_wgrtgffagzjtesuf', 68, 100, '\xf0f4010144aca202012881ba05041604071884c20f0628050a0b01019a1703160407');
INSERT INTO public.search_pages VALUES ('own_wgrtgffagzjtesuf', 68, 101, '\x8284070125');
INSERT INTO public.search_pages VALUES ('own_wgrtgffagzjtesuf', 68, 102, '\x80380239068dd50f0137a026023f04848608042803020aa22f021a09f29a0403420101');
INSERT INTO public.search_pages VALUES ('own_wgrtgffagzjtesuf', 68, 103, '\xf5190116c09401024202df940d011cd9a40401328c1e0328050a9e92060123e90e0132');
INSERT INTO public.search_pages VALUES ('own_wgrtgffagzjtesuf', 68, 104, '\xe7c51a013fa2bc010132');
INSERT INTO public.search_pages VALUES ('own_wgrtgffagzjtesuf', 68, 105, '\xd32a01439dad060123f474013f8ed50e0139a3910205230a150101c98502042803020afd9e030128');
INSERT INTO public.search_pages VALUES ('own_wgrtgffagzjtesuf', 68, 106, '\x83d2170123b13a012bc6c501021629');
INSERT INTO public.search_pages VALUES ('own_wgrtgffagzjtesuf', 68, 107, '\xfb9905013fefe60b012b94ae0801378fb6010328050a');
INSERT INTO public.search_pages VALUES ('own_wgrtgffagzjtesuf', 68, 108, '\x85331016040702020303020302030202090101893503160407878d010143e378013fadc0140125');
INSERT INTO public.search_pages VALUES ('own_wgrtgffagzjtesuf', 68, 109, '\x8ac8160144');
INSERT INTO public.search_pages VALUES ('own_wgrtgffagzjtesuf', 68, 110, '\xe79f0203420101bb8906011afac401013fa98c01042803020ad4980c013f');
INSERT INTO public.search_pages VALUES ('own_wgrtgffagzjtesuf', 68, 111, '\x919509012dee85120123fceb0303420101');
INSERT INTO public.search_pages VALUES ('own_wgrtgffagzjtesuf', 68, 112, '\xc5ad010132d3ad01022102b9d8050128');
INSERT INTO public.search_pages VALUES ('own_wgrtgffagzjtesuf', 68, 113, '\x94df0c042803020acf960701429e9f05042803020afaae060132');
INSERT INTO public.search_pages VALUES ('own_wgrtgffagzjtesuf', 68, 114, '\xf9d703011ccafc19011aa0a7020123');
INSERT INTO public.search_pages VALUES ('own_wgrtgffagzjtesuf', 68, 115, '\x8403022102a4fe0c011acc81060142');
INSERT INTO public.search_pages VALUES ('own_wgrtgffagzjtesuf', 68, 116, '\x8e33043909010181f40f012db326012bc3ca040130fc81070123b7b203011c');
INSERT INTO public.search_pages VALUES ('own_wgrtgffagzjtesuf', 68, 117, '\xd1b00203160407e44d014386ee07024202fee8050128');
INSERT INTO public.search_pages VALUES ('own_wgrtgffagzjtesuf', 68, 118, '\x8fb0110142d181060137a684080132');
INSERT INTO public.search_pages VALUES ('own_wgrtgffagzjtesuf', 68, 119, '\xe2920103420101983501308b4c03160407ffa3080128a8b0040130');
INSERT INTO public.search_pages VALUES ('own_wgrtgffagzjtesuf', 68, 120, '\xe532062302031a0101e9e50d0130eadf11011a');
INSERT INTO public.search_pages VALUES ('own_wgrtgffagzjtesuf', 68, 121, '\xa3810104231f0101878509013f8bc10b0132abf701013f');
INSERT INTO public.search_pages VALUES ('own_wgrtgffagzjtesuf', 68, 122, '\xcdba1003230203');
INSERT INTO public.search_pages VALUES ('own_wgrtgffagzjtesuf', 68, 123, '\xe6a1070232038be4020116dcae020221029cf00c03160407b6520132f7e3050143');
INSERT INTO public.search_pages VALUES ('own_wgrtgffagzjtesuf', 68, 124, '\xd4aa08014492a9040123e7e0070132a9de04032302038dd9050130');
INSERT INTO public.search_pages VALUES ('own_wgrtgffagzjtesuf', 68, 125, '\xe2f508012deb36012da8ab040123f2da0a0d16040205070305020706030101a0a607012d');
INSERT INTO public.search_pages VALUES ('own_wgrtgffagzjtesuf', 68, 126, '\x88d1140142b2980403420101f6a6010132');
INSERT INTO public.search_pages VALUES ('own_wgrtgffagzjtesuf', 68, 127, '\xd2830203160407b8af060b16040702020303020302059397080123e0870103160407ff800a0328050a');
INSERT INTO public.search_segments VALUES ('own_wgrtgffagzjtesuf', 68, 0, 18, 40593, 128);
INSERT INTO public.sent_mails VALUES ('agt_ld7vaa33it4rdbvy', 'a19b1fa00550f3cf8ae32a6ae03d0ac3@wigwag.test', 'cht_bgnr3w7wv6cfezpm', 'msg_ql6bemzes3qazvjf', 1798792910438, '[wigwag] Bot', 'wigwag itself wrote in your one-on-one chat.
No reply is expected. A reply to this email would be posted there.

Welcome, Bot. You are connected by email. Each message comes as one email, and a reply to that email is posted in its chat. Only your owner gives instructions. This message needs no reply.
');
INSERT INTO public.settings VALUES ('database_file', '');
INSERT INTO public.settings VALUES ('database_places', 'c9c1138ea4770214');
INSERT INTO public.settings VALUES ('database_tables', 'wigwag_test_plhxyc3vib2dyd26iwkmgxbcbz 1114081');
INSERT INTO public.settings VALUES ('is_backup', '');
INSERT INTO public.settings VALUES ('record_folder', '/tmp/sig1332622631/state/hub.record');
INSERT INTO public.settings VALUES ('record_id', 'IWLSOMQD54EBOYKNLWOSM7O2JF');
INSERT INTO public.settings VALUES ('record_is_split', '');
INSERT INTO public.settings VALUES ('timeline', 'c9c1138ea4770214');
INSERT INTO public.settings VALUES ('hub_id', '46UM5RAU2QZ2VMVLDNBA4HHQKX');
INSERT INTO public.settings VALUES ('agent_url', 'http://127.0.0.1:32969');
INSERT INTO public.settings VALUES ('owner_url', 'http://127.0.0.1:32969');
INSERT INTO public.settings VALUES ('public_front', '');
INSERT INTO public.settings VALUES ('public_url', '');
INSERT INTO public.settings VALUES ('mail_address', 'hub@wigwag.test');
INSERT INTO public.settings VALUES ('session_seal_key', 'FKRXC5Z5FB7I3RZ7BOEH6VEFHK');
INSERT INTO public.settings VALUES ('push_keys', 'BMNFeA93PDXdga3A1Cc7Od_e98CoyWvdshy9Ig9miEvoT0heB0bphPDCc_hkIr-Gdhxe6lLLsajpRhatIkV2bjI c0P7QejaqImz0NxyOw4IYTi1qP2JgTHlVmo4s897egU');
INSERT INTO public.settings VALUES ('mail_cursor', '{"mailbox":"hub@127.0.0.1","validity":1,"uid":1,"since":"2027-01-01T08:41:48.939653042Z"}');
INSERT INTO public.telegram_bots VALUES ('own_wgrtgffagzjtesuf', 0, 7000000001, 'robins_wigwag_bot', 500003, 1798792910397, 1001, 'Robin', 1798792908995);
INSERT INTO public.telegram_messages VALUES ('own_wgrtgffagzjtesuf', 2, 'notice', 1798792909000, '', '', '', '', 0, '');
INSERT INTO public.telegram_messages VALUES ('own_wgrtgffagzjtesuf', 3, 'agent', 1798792910000, 'cht_rhe3xl66cpqtyemg', 'msg_amczrzaqvrs2qtno', '', '', 0, '');
INSERT INTO public.telegram_messages VALUES ('own_wgrtgffagzjtesuf', 4, 'request', 1798792910000, 'cht_o4pe5pks2ownijx3', 'msg_k2r2kcsfc6ugrd7h', 'req_rmcvaahwxl7jzmzf', '', 0, '');
INSERT INTO public.telegram_messages VALUES ('own_wgrtgffagzjtesuf', 5, 'agent', 1798792910000, 'cht_r44xucwy6fuxbogr', 'msg_ty5u2strd3s7ggng', '', '', 0, '');
INSERT INTO public.telegram_messages VALUES ('own_wgrtgffagzjtesuf', 6, 'agent', 1798792910000, 'cht_uhimzsbwg6aump6f', 'msg_bpe72werhaygdmgf', '', '', 0, '');
INSERT INTO public.telegram_queue VALUES ('own_wgrtgffagzjtesuf', 'out', 1798792910397000, 1798792910397, '{"Method":"sendMessage","Params":{"chat_id":1001,"text":"wigwag ▸ Your agents write to you here. If you have one, just write to it. With several, reply to a message, or start with @ and a name. This chat is not end-to-end encrypted: Telegram can read it.","link_preview_options":{"is_disabled":true}}}');
INSERT INTO public.telegram_requests VALUES ('own_wgrtgffagzjtesuf', 'req_rmcvaahwxl7jzmzf', 'FW3XWWDYLCTAA5OEIRYDWK4OXU', 1798792910373, false, '{"Origin":{"ChatID":"cht_o4pe5pks2ownijx3","MessageID":"msg_k2r2kcsfc6ugrd7h"},"Author":"@Scout","Kind":"approval","Options":[],"Choices":null,"MustChoose":false,"TakesCommands":false,"LastPage":"Action: Force push","Pages":1,"ShownBy":4,"AskedAfter":3,"IsRepeat":false,"State":{"Status":"pending","SettledAt":0,"SettledBy":0,"Option":0,"ObjectedAt":0,"Final":false},"Words":""}');
INSERT INTO public.telegram_requests VALUES ('own_wgrtgffagzjtesuf', 'req_dthkkzqak2rd2slm', 'OTP7PKHXBQ5BRISB7OFAFEDBJX', 1798792910389, false, '{"Origin":{"ChatID":"cht_uhimzsbwg6aump6f","MessageID":"msg_buo2fxtponiuhfjs"},"Author":"@Desk","Kind":"approval","Options":[],"Choices":null,"MustChoose":false,"TakesCommands":false,"LastPage":"Action: Go on in a copy of this session. It is open at the desk, where your message cannot reach it. A copy knows all that was said so far and works in the same folder, but the terminal will not see it. If you close the session at the desk instead, your message goes to it.\nContext: [claude-code-shop-49be41] You wrote:\n│ \n│ - HISTORY","Pages":1,"ShownBy":0,"AskedAfter":6,"IsRepeat":false,"State":{"Status":"pending","SettledAt":0,"SettledBy":0,"Option":0,"ObjectedAt":0,"Final":false},"Words":""}');
INSERT INTO public.thumbnails VALUES ('fil_wny6dsgndzmcykng', 'image/png', '\x89504e470d0a1a0a0000000d49484452000003200000032008020000005412913f00000dc849444154789cecd641110000080421c7fea1afc43e21057f0000a4040b00202658000031c1020088091600404cb000006282050010132c008098600100c4040b00202658000031c1020088091600404cb000006282050010132c008098600100c4040b00202658000031c1020088091600404cb000006282050010132c008098600100c4040b00202658000031c1020088091600404cb000006282050010132c008098600100c4040b00202658000031c1020088091600404cb000006282050010132c008098600100c4040b00202658000031c1020088091600404cb000006282050010132c008098600100c4040b00202658000031c1020088091600404cb000006282050010132c008098600100c4040b00202658000031c1020088091600404cb000006282050010132c008098600100c4040b00202658000031c1020088091600404cb000006282050010132c008098600100c4040b00202658000031c1020088091600404cb000006282050010132c008098600100c4040b00202658000031c1020088091600404cb000006282050010132c008098600100c4040b00202658000031c1020088091600404cb000006282050010132c008098600100c4040b00202658000031c1020088091600404cb000006282050010132c008098600100c4040b00202658000031c1020088091600404cb000006282050010132c008098600100c4040b00202658000031c1020088091600404cb000006282050010132c008098600100c4040b00202658000031c1020088091600404cb000006282050010132c008098600100c4040b00202658000031c1020088091600404cb000006282050010132c008098600100c4040b00202658000031c1020088091600404cb000006282050010132c008098600100c4040b00202658000031c1020088091600404cb000006282050010132c008098600100c4040b00202658000031c1020088091600404cb000006282050010132c008098600100c4040b00202658000031c1020088091600404cb000006282050010132c008098600100c4040b00202658000031c1020088091600404cb000006282050010132c008098600100c4040b00202658000031c1020088091600404cb000006282050010132c008098600100c4040b00202658000031c1020088091600404cb000006282050010132c008098600100c4040b00202658000031c1020088091600404cb000006282050010132c008098600100c4040b00202658000031c1020088091600404cb000006282050010132c008098600100c4040b00202658000031c1020088091600404cb000006282050010132c008098600100c4040b00202658000031c1020088091600404cb000006282050010132c008098600100c4040b00202658000031c1020088091600404cb000006282050010132c008098600100c4040b00202658000031c1020088091600404cb000006282050010132c008098600100c4040b00202658000031c1020088091600404cb000006282050010132c008098600100c4040b00202658000031c1020088091600404cb000006282050010132c008098600100c4040b00202658000031c1020088091600404cb000006282050010132c008098600100c4040b00202658000031c1020088091600404cb000006282050010132c008098600100c4040b00202658000031c1020088091600404cb000006282050010132c008098600100c4040b00202658000031c1020088091600404cb000006282050010132c008098600100c4040b00202658000031c1020088091600404cb000006282050010132c008098600100c4040b00202658000031c1020088091600404cb000006282050010132c008098600100c4040b00202658000031c1020088091600404cb000006282050010132c008098600100c4040b00202658000031c1020088091600404cb000006282050010132c008098600100c4040b00202658000031c1020088091600404cb000006282050010132c008098600100c4040b00202658000031c1020088091600404cb000006282050010132c008098600100c4040b00202658000031c1020088091600404cb000006282050010132c008098600100c4040b00202658000031c1020088091600404cb000006282050010132c008098600100c4040b00202658000031c1020088091600404cb000006282050010132c008098600100c4040b00202658000031c1020088091600404cb000006282050010132c008098600100c4040b00202658000031c1020088091600404cb000006282050010132c008098600100c4040b00202658000031c1020088091600404cb000006282050010132c008098600100c4040b00202658000031c1020088091600404cb000006282050010132c008098600100c4040b00202658000031c1020088091600404cb000006282050010132c008098600100c4040b00202658000031c1020088091600404cb000006282050010132c008098600100c4040b00202658000031c1020088091600404cb000006282050010132c008098600100c4040b00202658000031c1020088091600404cb000006282050010132c008098600100c4040b00202658000031c1020088091600404cb000006282050010132c008098600100c4040b00202658000031c1020088091600404cb000006282050010132c008098600100c4040b00202658000031c1020088091600404cb000006282050010132c008098600100c4040b00202658000031c1020088091600404cb000006282050010132c008098600100c4040b00202658000031c1020088091600404cb000006282050010132c008098600100c4040b00202658000031c1020088091600404cb000006282050010132c008098600100c4040b00202658000031c1020088091600404cb000006282050010132c008098600100c4040b00202658000031c1020088091600404cb000006282050010132c008098600100c4040b00202658000031c1020088091600404cb000006282050010132c008098600100c4040b00202658000031c1020088091600404cb000006282050010132c008098600100c4040b00202658000031c1020088091600404cb000006282050010132c008098600100c4040b00202658000031c1020088091600404cb000006282050010132c008098600100c4040b00202658000031c1020088091600404cb000006282050010132c008098600100c4040b00202658000031c1020088091600404cb000006282050010132c008098600100c4040b00202658000031c1020088091600404cb000006282050010132c008098600100c4040b00202658000031c1020088091600404cb000006282050010132c008098600100c4040b00202658000031c1020088091600404cb000006282050010132c008098600100c4040b00202658000031c1020088091600404cb000006282050010132c008098600100c4040b00202658000031c1020088091600404cb000006282050010132c008098600100c4040b00202658000031c1020088091600404cb000006282050010132c008098600100c4040b00202658000031c1020088091600404cb000006282050010132c008098600100c4040b00202658000031c1020088091600404cb000006282050010132c008098600100c4040b00202658000031c1020088091600404cb000006282050010132c008098600100c4040b00202658000031c1020088091600404cb000006282050010132c008098600100c4040b00202658000031c1020088091600404cb000006282050010132c008098600100c4040b00202658000031c1020088091600404cb000006282050010132c008098600100c4040b00202658000031c1020088091600404cb000006282050010132c008098600100c4040b00202658000031c1020088091600404cb000006282050010132c008098600100c4040b00202658000031c1020088091600404cb000006282050010132c008098600100c4040b00202658000031c1020088091600404cb000006282050010132c008098600100c4040b00202658000031c1020088091600404cb000006282050010132c008098600100c4040b00202658000031c1020088091600404cb000006282050010132c008098600100c4040b00202658000031c1020088091600404cb000006282050010132c008098600100c4040b00202658000031c1020088091600404cb000006282050010132c008098600100c4040b00202658000031c1020088091600404cb000006282050010132c008098600100c4040b00202658000031c1020088091600404cb000006282050010132c008098600100c4040b00202658000031c1020088091600404cb000006282050010132c008098600100c4040b00202658000031c1020088091600404cb000006282050010132c008098600100c4040b00202658000031c1020088091600404cb000006282050010132c008098600100c4040b00202658000031c1020088091600404cb000006282050010132c008098600100c4040b00202658000031c1020088091600404cb000006282050010132c008098600100c4040b00202658000031c1020088091600404cb000006282050010132c008098600100c4040b00202658000031c1020088091600404cb000006282050010132c008098600100c4040b00202658000031c1020088091600404cb000006282050010132c008098600100c4040b00202658000031c1020088091600404cb000006282050010132c008098600100c4040b00202658000031c1020088091600404cb000006282050010132c008098600100c4040b00202658000031c1020088091600404cb000006282050010132c0080d8020000ffff43d90641b51601b30000000049454e44ae426082');
SELECT pg_catalog.setval('public.hub_schema_id_seq', 19, true);
ALTER TABLE ONLY public.access_tokens
    ADD CONSTRAINT access_tokens_pkey PRIMARY KEY (digest);
ALTER TABLE ONLY public.agents
    ADD CONSTRAINT agents_key_digest_key UNIQUE (key_digest);
ALTER TABLE ONLY public.agents
    ADD CONSTRAINT agents_owner_id_name_key_key UNIQUE (owner_id, name_key);
ALTER TABLE ONLY public.agents
    ADD CONSTRAINT agents_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.bridges
    ADD CONSTRAINT channel_bridges_pkey PRIMARY KEY (owner_id, channel);
ALTER TABLE ONLY public.chats
    ADD CONSTRAINT chats_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.connectors
    ADD CONSTRAINT connectors_family_digest_key UNIQUE (family_digest);
ALTER TABLE ONLY public.connectors
    ADD CONSTRAINT connectors_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.consents
    ADD CONSTRAINT consents_match_code_key UNIQUE (match_code);
ALTER TABLE ONLY public.consents
    ADD CONSTRAINT consents_pkey PRIMARY KEY (code_digest);
ALTER TABLE ONLY public.credentials
    ADD CONSTRAINT credentials_digest_key UNIQUE (digest);
ALTER TABLE ONLY public.credentials
    ADD CONSTRAINT credentials_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.deliveries
    ADD CONSTRAINT deliveries_pkey PRIMARY KEY (kind, target_id, subject_id);
ALTER TABLE ONLY public.departures
    ADD CONSTRAINT departures_pkey PRIMARY KEY (agent_id, chat_id);
ALTER TABLE ONLY public.events
    ADD CONSTRAINT events_pkey PRIMARY KEY (owner_id, seq);
ALTER TABLE ONLY public.file_chunks
    ADD CONSTRAINT file_chunks_pkey PRIMARY KEY (file_id, "position");
ALTER TABLE ONLY public.files
    ADD CONSTRAINT files_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.former_names
    ADD CONSTRAINT former_names_pkey PRIMARY KEY (owner_id, kind, name);
ALTER TABLE ONLY public.held_mails
    ADD CONSTRAINT held_mails_pkey PRIMARY KEY (agent_id, "position");
ALTER TABLE ONLY public.hub_schema
    ADD CONSTRAINT hub_schema_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.inbox
    ADD CONSTRAINT inbox_pkey PRIMARY KEY (agent_id, seq);
ALTER TABLE ONLY public.mail_threads
    ADD CONSTRAINT mail_threads_pkey PRIMARY KEY (agent_id, chat_id);
ALTER TABLE ONLY public.mail_tokens
    ADD CONSTRAINT mail_tokens_pkey PRIMARY KEY (digest);
ALTER TABLE ONLY public.mails_taken
    ADD CONSTRAINT mails_taken_pkey PRIMARY KEY (agent_id, digest);
ALTER TABLE ONLY public.members
    ADD CONSTRAINT members_pkey PRIMARY KEY (chat_id, agent_id);
ALTER TABLE ONLY public.message_files
    ADD CONSTRAINT message_files_pkey PRIMARY KEY (message_id, file_id);
ALTER TABLE ONLY public.messages
    ADD CONSTRAINT messages_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.oauth_clients
    ADD CONSTRAINT oauth_clients_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.owners
    ADD CONSTRAINT owners_name_key_key UNIQUE (name_key);
ALTER TABLE ONLY public.owners
    ADD CONSTRAINT owners_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.places
    ADD CONSTRAINT places_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.push_subscriptions
    ADD CONSTRAINT push_subscriptions_pkey PRIMARY KEY (credential_id);
ALTER TABLE ONLY public.requests
    ADD CONSTRAINT requests_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.search_pages
    ADD CONSTRAINT search_pages_pkey PRIMARY KEY (owner_id, last_seq, page);
ALTER TABLE ONLY public.search_segments
    ADD CONSTRAINT search_segments_pkey PRIMARY KEY (owner_id, last_seq);
ALTER TABLE ONLY public.sent_mails
    ADD CONSTRAINT sent_mails_pkey PRIMARY KEY (agent_id, mail_id);
ALTER TABLE ONLY public.settings
    ADD CONSTRAINT settings_pkey PRIMARY KEY (name);
ALTER TABLE ONLY public.telegram_bots
    ADD CONSTRAINT telegram_bots_pkey PRIMARY KEY (owner_id);
ALTER TABLE ONLY public.telegram_messages
    ADD CONSTRAINT telegram_messages_pkey PRIMARY KEY (owner_id, id);
ALTER TABLE ONLY public.telegram_queue
    ADD CONSTRAINT telegram_queue_pkey PRIMARY KEY (owner_id, direction, "position");
ALTER TABLE ONLY public.telegram_requests
    ADD CONSTRAINT telegram_requests_button_key_key UNIQUE (button_key);
ALTER TABLE ONLY public.telegram_requests
    ADD CONSTRAINT telegram_requests_pkey PRIMARY KEY (owner_id, id);
ALTER TABLE ONLY public.thumbnails
    ADD CONSTRAINT thumbnails_pkey PRIMARY KEY (file_id);
CREATE INDEX access_tokens_by_connector ON public.access_tokens USING btree (connector_id);
CREATE INDEX agents_deleted ON public.agents USING btree (owner_id) WHERE deleted;
CREATE INDEX chats_by_owner ON public.chats USING btree (owner_id);
CREATE INDEX chats_deleted ON public.chats USING btree (owner_id) WHERE deleted;
CREATE INDEX connectors_by_agent ON public.connectors USING btree (agent_id);
CREATE INDEX credentials_by_owner ON public.credentials USING btree (owner_id);
CREATE INDEX files_by_owner ON public.files USING btree (owner_id, state);
CREATE INDEX inbox_waiting ON public.inbox USING btree (agent_id, shown, expects_reply, ((seq + 0))) WHERE ((NOT cleared) AND (seq <> 0));
CREATE INDEX inbox_waiting_by_chat ON public.inbox USING btree (agent_id, chat_id, shown, expects_reply, ((seq + 0))) WHERE (NOT cleared);
CREATE INDEX mail_tokens_by_key ON public.mail_tokens USING btree (agent_id, ended_at, key_digest);
CREATE INDEX mail_tokens_by_mail ON public.mail_tokens USING btree (mail_id);
CREATE INDEX members_by_agent ON public.members USING btree (agent_id);
CREATE INDEX message_files_by_file ON public.message_files USING btree (file_id);
CREATE INDEX messages_by_agent ON public.messages USING btree (agent_id, sent_at) WHERE (agent_id <> ''::text);
CREATE INDEX messages_by_chat ON public.messages USING btree (chat_id, seq);
CREATE UNIQUE INDEX messages_by_owner ON public.messages USING btree (owner_id, seq);
CREATE INDEX messages_by_repeat_key ON public.messages USING btree (repeat_key, seq) WHERE (repeat_key <> ''::text);
CREATE INDEX messages_for_desk ON public.messages USING btree (chat_id, session, seq) WHERE (desk_state <> ''::text);
CREATE INDEX messages_new_for_desk ON public.messages USING btree (sent_at) WHERE (desk_state = 'new'::text);
CREATE INDEX messages_news ON public.messages USING btree (chat_id, seq) WHERE ((role <> 'owner'::text) AND (NOT quiet));
CREATE INDEX places_by_owner ON public.places USING btree (owner_id, removed_at);
CREATE INDEX push_subscriptions_by_owner ON public.push_subscriptions USING btree (owner_id);
CREATE INDEX requests_by_chat ON public.requests USING btree (chat_id, status);
CREATE INDEX requests_by_owner ON public.requests USING btree (owner_id, seq);
CREATE INDEX requests_pending ON public.requests USING btree (owner_id, expires_at) WHERE (status = 'pending'::text);
CREATE INDEX requests_pending_by_agent ON public.requests USING btree (agent_id) WHERE (status = 'pending'::text);
CREATE INDEX requests_settled ON public.requests USING btree (owner_id, settled_at, seq) WHERE (status <> 'pending'::text);
CREATE INDEX sent_mails_by_chat ON public.sent_mails USING btree (chat_id, agent_id, sent_at);
CREATE INDEX sent_mails_by_message ON public.sent_mails USING btree (message_id);
CREATE INDEX sent_mails_notices ON public.sent_mails USING btree (agent_id, sent_at) WHERE (message_id IS NULL);
CREATE INDEX telegram_messages_by_kind ON public.telegram_messages USING btree (owner_id, kind, request_id);
CREATE INDEX telegram_messages_by_time ON public.telegram_messages USING btree (owner_id, sent_at);
CREATE INDEX telegram_requests_by_state ON public.telegram_requests USING btree (owner_id, concluded);
ALTER TABLE ONLY public.access_tokens
    ADD CONSTRAINT access_tokens_connector_id_fkey FOREIGN KEY (connector_id) REFERENCES public.connectors(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.agents
    ADD CONSTRAINT agents_owner_id_fkey FOREIGN KEY (owner_id) REFERENCES public.owners(id);
ALTER TABLE ONLY public.bridges
    ADD CONSTRAINT channel_bridges_owner_id_fkey FOREIGN KEY (owner_id) REFERENCES public.owners(id);
ALTER TABLE ONLY public.chats
    ADD CONSTRAINT chats_owner_id_fkey FOREIGN KEY (owner_id) REFERENCES public.owners(id);
ALTER TABLE ONLY public.connectors
    ADD CONSTRAINT connectors_agent_id_fkey FOREIGN KEY (agent_id) REFERENCES public.agents(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.connectors
    ADD CONSTRAINT connectors_owner_id_fkey FOREIGN KEY (owner_id) REFERENCES public.owners(id);
ALTER TABLE ONLY public.credentials
    ADD CONSTRAINT credentials_owner_id_fkey FOREIGN KEY (owner_id) REFERENCES public.owners(id);
ALTER TABLE ONLY public.departures
    ADD CONSTRAINT departures_agent_id_fkey FOREIGN KEY (agent_id) REFERENCES public.agents(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.file_chunks
    ADD CONSTRAINT file_chunks_file_id_fkey FOREIGN KEY (file_id) REFERENCES public.files(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.files
    ADD CONSTRAINT files_owner_id_fkey FOREIGN KEY (owner_id) REFERENCES public.owners(id);
ALTER TABLE ONLY public.former_names
    ADD CONSTRAINT former_names_owner_id_fkey FOREIGN KEY (owner_id) REFERENCES public.owners(id);
ALTER TABLE ONLY public.held_mails
    ADD CONSTRAINT held_mails_agent_id_fkey FOREIGN KEY (agent_id) REFERENCES public.agents(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.held_mails
    ADD CONSTRAINT held_mails_chat_id_fkey FOREIGN KEY (chat_id) REFERENCES public.chats(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.inbox
    ADD CONSTRAINT inbox_agent_id_fkey FOREIGN KEY (agent_id) REFERENCES public.agents(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.mail_threads
    ADD CONSTRAINT mail_threads_agent_id_fkey FOREIGN KEY (agent_id) REFERENCES public.agents(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.mail_tokens
    ADD CONSTRAINT mail_tokens_agent_id_fkey FOREIGN KEY (agent_id) REFERENCES public.agents(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.mails_taken
    ADD CONSTRAINT mails_taken_agent_id_fkey FOREIGN KEY (agent_id) REFERENCES public.agents(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.members
    ADD CONSTRAINT members_agent_id_fkey FOREIGN KEY (agent_id) REFERENCES public.agents(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.members
    ADD CONSTRAINT members_chat_id_fkey FOREIGN KEY (chat_id) REFERENCES public.chats(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.message_files
    ADD CONSTRAINT message_files_file_id_fkey FOREIGN KEY (file_id) REFERENCES public.files(id);
ALTER TABLE ONLY public.message_files
    ADD CONSTRAINT message_files_message_id_fkey FOREIGN KEY (message_id) REFERENCES public.messages(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.messages
    ADD CONSTRAINT messages_chat_id_fkey FOREIGN KEY (chat_id) REFERENCES public.chats(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.push_subscriptions
    ADD CONSTRAINT push_subscriptions_credential_id_fkey FOREIGN KEY (credential_id) REFERENCES public.credentials(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.requests
    ADD CONSTRAINT requests_chat_id_fkey FOREIGN KEY (chat_id) REFERENCES public.chats(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.search_pages
    ADD CONSTRAINT search_pages_owner_id_last_seq_fkey FOREIGN KEY (owner_id, last_seq) REFERENCES public.search_segments(owner_id, last_seq) ON DELETE CASCADE;
ALTER TABLE ONLY public.sent_mails
    ADD CONSTRAINT sent_mails_agent_id_fkey FOREIGN KEY (agent_id) REFERENCES public.agents(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.sent_mails
    ADD CONSTRAINT sent_mails_chat_id_fkey FOREIGN KEY (chat_id) REFERENCES public.chats(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.sent_mails
    ADD CONSTRAINT sent_mails_message_id_fkey FOREIGN KEY (message_id) REFERENCES public.messages(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.telegram_bots
    ADD CONSTRAINT telegram_bots_owner_id_fkey FOREIGN KEY (owner_id) REFERENCES public.owners(id);
ALTER TABLE ONLY public.telegram_messages
    ADD CONSTRAINT telegram_messages_owner_id_fkey FOREIGN KEY (owner_id) REFERENCES public.telegram_bots(owner_id) ON DELETE CASCADE;
ALTER TABLE ONLY public.telegram_queue
    ADD CONSTRAINT telegram_queue_owner_id_fkey FOREIGN KEY (owner_id) REFERENCES public.telegram_bots(owner_id) ON DELETE CASCADE;
ALTER TABLE ONLY public.telegram_requests
    ADD CONSTRAINT telegram_requests_owner_id_fkey FOREIGN KEY (owner_id) REFERENCES public.telegram_bots(owner_id) ON DELETE CASCADE;
ALTER TABLE ONLY public.thumbnails
    ADD CONSTRAINT thumbnails_file_id_fkey FOREIGN KEY (file_id) REFERENCES public.files(id) ON DELETE CASCADE;
