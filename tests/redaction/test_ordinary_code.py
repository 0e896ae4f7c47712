"""What stands beside a telling name and is no secret. A model must see it."""

import pytest

RULES_AND_TYPES = [
    ("a.php", "'password' => 'required|min:8',"),
    ("a.php", "'password' => 'required|string|min:8|confirmed',"),
    ("a.php", "'password' => 'nullable|min:6|regex:/^(?=.*[A-Z]).+$/',"),
    ("a.php", "'password' => 'required_with:email|same:password_confirm',"),
    ("a.php", "'password' => 'min:8',"),
    ("a.php", "'password' => 'trim|required|min_length[8]',"),
    ("a.php", "'current_password' => 'current_password:web',"),
    ("a.php", "'api_token' => 'required|size:60',"),
    ("a.php", "'password' => 'hashed',"),
    ("a.php", "'secret' => 'encrypted:array',"),
    ("a.php", "'api_key' => 'encrypted',"),
    ("a.go", 'rules := map[string]string{"Password": "required,min=8,max=72"}'),
    ("a.go", 'rules := map[string]string{"Password": "gte=8,lte=72"}'),
    ("a.js", "const rules = { password: 'isStrongPassword' };"),
    ("a.json", '{"password": "varchar(64)"}'),
    ("a.json", '{"password": "VARCHAR(255) NOT NULL", "token": "char(36)"}'),
    ("a.json", '{"password": "character varying(128)", "secret": "bytea"}'),
    ("a.json", '{"password": {"type": "string", "minLength": 8, "format": "password"}}'),
    ("a.py", '{"password": "Optional[str]", "api_key": "SecretStr", "secret": "CharField"}'),
    ("a.ts", "{ password: 'string?', secret: 'String!', apiKey: 'uuid' }"),
    ("a.yml", "password: varchar(64)\ntoken: nvarchar(max)\nsecret: string(255)"),
    ("a.yml", "password: required|min:8"),
    ("a.yml", "password: { type: string, length: 255 }"),
    ("a.sql", "CREATE TABLE users (\n  password varchar(64),\n  token char(32)\n);"),
]
LABELS = [
    ("a.ts", '{ confirmPassword: "Repeat" }'),
    ("a.ts", '{ newPassword: "New", oldPassword: "Current", password: "Passwort" }'),
    ("a.ts", '{ password: "mot de passe", confirmPassword: "répéter le mot de passe" }'),
    ("a.ts", '{ password: "Contraseña", newPassword: "kata sandi baru", oldPassword: "Anterior" }'),
    ("a.ts", '{ password: "Пароль", confirmPassword: "パスワード確認", newPassword: "كلمة المرور" }'),
    ("a.ts", '{ password: "Mindestens 8 Zeichen", newPassword: "Min. 8 characters" }'),
    ("a.ts", '{ password: "8文字以上", apiKey: "API-Schlüssel", clientSecret: "Client Secret" }'),
    ("a.ts", '{ password: "Password*", newPassword: "Re-enter", secret: "Geheimer Schlüssel" }'),
    ("a.kt", 'val password = "Hasło"\nval confirmPassword = "Powtórz"\nconst val PASSWORD = "Senha"'),
    ("a.py", 'LABELS = {"password": "Wachtwoord", "new_password": "Uusi salasana"}'),
    ("a.json", '{"form": {"password": "Kennwort", "repeatPassword": "Wiederholen"}}'),
    (
        "a.yml",
        "form:\n  password: Passwort\n  confirm_password: Wiederholen\n  new_password: Nouveau mot de passe",
    ),
    ("a.yml", "errors:\n  password: must be at least 8 characters\n  secret: The secret that signs cookies"),
    ("a.xml", '<string name="password">Kodeord</string><string name="new_password">Neu</string>'),
    ("texts/de.json", '{"password": "zugangswort"}'),
    ("app_pt_BR.properties", "login.password=Palavra-chave"),
]
EXPANSIONS = [
    ("compose.yml", "- POSTGRES_PASSWORD=${POSTGRES_PASSWORD:?Variable not set}"),
    ("compose.yml", "POSTGRES_PASSWORD: ${POSTGRES_PASSWORD?Variable not set}"),
    ("compose.yml", 'SECRET_KEY: "${SECRET_KEY:?error}"'),
    ("compose.yml", "URL: postgres://app:${DB_PASSWORD:?err}@db/app"),
    ("compose.yml", "DB_PASSWORD: ${DB_PASSWORD:-${FALLBACK}}"),
    ("compose.yml", "test: mysqladmin ping -p$$MYSQL_ROOT_PASSWORD"),
    ("a.sh", ': "${API_TOKEN:?set2it}" "${PASSWORD:+has-one}" "${SECRET:0:4}" "${PASSWORD:-}"'),
    ("a.sh", 'echo "${PASSWORD: -4}" "${#PASSWORD}" "${PASSWORD:=$1}" "${PASSWORD//a/b}" "${SECRET:12}"'),
    ("a.sh", 'docker login -u "$USER" -p "$(cat "$FILE")" && sshpass -p $PASS ssh host'),
    ("a.yml", "password: '%env(resolve:DB_PASSWORD)%'\nsecret: ((signing-key))"),
    ("a.yml", "MasterUserPassword: !Ref DbPass1\nApiKey: !Sub '${Key}'"),
]
WORDS = [
    ("a.py", 'login(username="test", password="test")'),
    ("a.py", 'DB_PASSWORD = "test"\nURL = "postgres://test:test@localhost/test"'),
    ("compose.yml", "POSTGRES_PASSWORD: test"),
    ("a.js", "{ password: 'incorrect', secret: 'disabled', apiKey: 'header', passphrase: 'prompt' }"),
    ("a.yml", "existingSecret: redis-auth\nsecretKeyRef:\n  name: db\n  key: db-pass1"),
    ("a.conf", "proxy_pass backend1;\nauth_basic off;"),
    ("a.md", "Give the --password option, or run docker login -p and then vault login again."),
    ("a.sh", "docker run -p 8080:80 web && mkdir -p build1/out && mysql -P 3306 -p shop"),
    ("a.php", "$this->login($user, 'saml2');\nsignIn($request, 'passkeys');"),
    ("a.py", "password = ('ansible_ssh_pass', 'ansible_password')"),
    ("get-password", "#!/bin/sh\ncase $1 in\nesac"),
]
IDENTIFIERS = [
    ("a.rs", 'assert!(symbols.contains_key("_ZN4llvm3sys2fs6accessERKNS_5TwineENS1_10AccessModeE"));'),
    ("a.rs", 'map.contains_key("_RNvCs15kBYyAo9fc_7mycrate7example")'),
    ("a.java", 'cache.containsKey("3f2a9c1b7d4e8f60a1b2c3d4e5f60718")'),
    ("a.cs", 'types.ContainsKey("X509Certificate2Collection")'),
    ("a.rb", 'table.has_key("a1B2c3D4e5F6g7H8i9")'),
    ("a.py", 'key = "_ZNSt3__112basic_stringIcE6appendEPKc"\ntoken = "_Z3fooi5Point2D"'),
    ("a.py", 'key = "Pkcs12SafeContents2Builder"'),
    ("package.json", '{"js-tokens": {"version": "4.0.0", "integrity": "sha512-Rd3JUf1lcE3cUz5KiMq7Qgs"}}'),
]


@pytest.mark.parametrize(("path", "text"), [*RULES_AND_TYPES, *LABELS, *EXPANSIONS, *WORDS, *IDENTIFIERS])
def test_it_stays_readable(found, path, text):
    assert found(text, path) == []
