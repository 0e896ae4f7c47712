"""The weaknesses that the rules of bandit and gosec are about. Ruff's `S` rules have bandit's numbers."""

# The first CWE is the rule's own. The others are what scanners also call the same flaw.
_RULES_BY_CWES = {
    (22, 23, 36, 73): "B202 G111 G304 G305 G703",
    (78, 77, 88): "B601 B602 B603 B604 B605 B606 B609 G204 G702",
    (79, 80, 116): "B308 B701 B702 B703 B704 G203 G705",
    (89, 564): "B608 B610 B611 G201 G202 G701",
    (95, 94): "B102 B307",
    (259, 258, 321, 798): "B105 B106 B107 G101",
    (295,): "B323 B501",
    (295, 327): "G402",
    (319,): "B312 B321",
    (322, 295): "B507 G106",
    (326,): "B505 G403",
    (327,): "B304 B305 B502 B503 B504 G405 G502 G503",
    (328,): "B303 B324 G401 G406 G501 G505 G506 G507",
    (329, 1204): "G407",
    (330, 338): "B311 G404",
    (377,): "B108 B306 G303",
    (390, 703): "B110 B112 G104",
    (400,): "B113",
    (426,): "B607",
    (489,): "B201",
    (502,): "B301 B302 B506 B614",
    (605,): "B104 G102",
    (611,): "B313 B314 B315 B316 B317 B318 B319 B320",
    (614, 1004): "G124",
    (617,): "B101",
    (732, 276): "B103 G301 G302 G306",
    (918,): "B310 G107 G704",
}
CWES_BY_RULE = {rule: cwes for cwes, rules in _RULES_BY_CWES.items() for rule in rules.split()}
BANDIT_RULES_BY_NAME = dict(
    pair.split(":")
    for pair in """
    assert_used:B101 exec_used:B102 set_bad_file_permissions:B103 hardcoded_bind_all_interfaces:B104
    hardcoded_password_string:B105 hardcoded_password_funcarg:B106 hardcoded_password_default:B107
    hardcoded_tmp_directory:B108 try_except_pass:B110 try_except_continue:B112 request_without_timeout:B113
    flask_debug_true:B201 tarfile_unsafe_members:B202 pickle:B301 marshal:B302 md5:B303 ciphers:B304
    cipher_modes:B305 mktemp_q:B306 eval:B307 mark_safe:B308 urllib_urlopen:B310 random:B311 telnetlib:B312
    xml_bad_celementtree:B313 xml_bad_elementtree:B314 xml_bad_expatreader:B315 xml_bad_expatbuilder:B316
    xml_bad_sax:B317 xml_bad_minidom:B318 xml_bad_pulldom:B319 xml_bad_etree:B320 ftplib:B321
    unverified_context:B323 hashlib:B324 hashlib_insecure_functions:B324 import_pickle:B403
    import_subprocess:B404 request_with_no_cert_validation:B501 ssl_with_bad_version:B502
    ssl_with_bad_defaults:B503 ssl_with_no_version:B504 weak_cryptographic_key:B505 yaml_load:B506
    ssh_no_host_key_verification:B507 paramiko_calls:B601 subprocess_popen_with_shell_equals_true:B602
    subprocess_without_shell_equals_true:B603 any_other_function_with_shell_equals_true:B604
    start_process_with_a_shell:B605 start_process_with_no_shell:B606 start_process_with_partial_path:B607
    hardcoded_sql_expressions:B608 linux_commands_wildcard_injection:B609 django_extra_used:B610
    django_rawsql_used:B611 pytorch_load:B614 jinja2_autoescape_false:B701 use_of_mako_templates:B702
    django_mark_safe:B703 markupsafe_markup_xss:B704
    """.split()
)
