"""How much a room takes. No limit is by address, since a whole class may share one."""

MAX_PLAYERS = 300
MAX_SEATS = 1_000
MAX_ROUNDS = 100
MAX_TIMER = 600
MAX_STATES = 6
MAX_SIGNALS = 12
MAX_NICKNAME = 20

MAX_MESSAGE_BYTES = 1_000
MAX_TABS = 4
# Connections that have not yet shown a code or a secret, and how long each may take to.
MAX_STRANGERS = 2 * MAX_PLAYERS
GREETING_SECONDS = 10

# (at once, then each second)
WRONG_CODES = (100, 1.0)
MESSAGES = (100, 20.0)
