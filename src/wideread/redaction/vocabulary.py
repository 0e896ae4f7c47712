"""Words that tell a name, a label or a message from a password that someone chose. All are in lower case."""

CREDENTIAL_WORDS = frozenset(
    """
    pass password passwords passwd passphrase pw pwd secret secrets token tokens key keys apikey
    credential credentials salt
    """.split()
)

# "Password" in other languages that use Latin letters, or the word of the phrase that gives it away.
FOREIGN_CREDENTIAL_WORDS = frozenset(
    """
    passwort kennwort passe contrasena contraseña contrasenya clave senha wachtwoord wagwoord lösenord passord
    adgangskode kodeord salasana lykilorð hasło haslo heslo geslo lozinka zaporka jelszó parola parolă parole
    parool parol şifre sifre slaptažodis fjalëkalimi pasahitza contrasinal cyfrinair pasfhocal pasvorto sandi
    laluan khẩu nenosiri geheimnis secreto segredo segreto jeton
    """.split()
)

# What code says about a password, and what the names of fields and settings are made of.
ORDINARY_WORDS = frozenset(
    """
    access account admin again alpha always api app argon array ask auth auto bad basic bcrypt bearer bigint
    binary blank blob body button challenge change char check cipher clear client code column config confirm
    constant cookie create credentials crypt csrf current custom data database db delete digest edit email empty
    enter env environment error expiry export eye fake field file flag float foo forgot form function generate
    get hash header help hint icon id incorrect inline input integer interactive internal invalid item json jwt
    keychain keyring label last length link local lock login mask match max medium message min mismatch missing
    mock mode name never new nothing number numeric oauth object old option other param parameter path plain
    plaintext policy present private prompt property public query random raw read recovery refresh repeat
    request reset retype same sample save scrypt secure send sensitive service session set setting settings
    short show signing skip sometimes stdin store strength strict strong symbol temp test testing tests text
    title type unique unknown update url user username valid value varchar variable vault verify visible weak
    write wrong
    """.split()
)

# People say these of their own secrets, as in `my-secret-key`, but do not call a field by them.
BOASTING_WORDS = frozenset("my our super very top ultra really this".split())

# The small words of a sentence, in English and in the commonest other languages of user interfaces.
SENTENCE_WORDS = frozenset(
    """
    a an and are at be by can cannot do does enter for from has if in invalid is must no not of or please
    required should the this to too used when will with you your
    al con da de del der des di die du é el es est et het il ist la le les nicht não non o para pas un una une
    """.split()
)
