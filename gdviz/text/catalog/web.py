"""The words of the player and the playground."""

WORDS = {
    "player.play": "Play",
    "player.pause": "Pause",
    "player.step": "Step",
    "player.back": "One step back",
    "player.forward": "One step forward",
    "player.position": "Position",
    "player.speed": "Speed",
    "player.chapters": "Chapters",
    "player.go-to": "Go to iteration",
    "player.text": "Show as text",
    "player.full-screen": "Full screen",
    "player.ends": "Start and end",
    "player.key.space": "Space",
    "player.key.page-up": "PgUp",
    "player.key.page-down": "PgDn",
    "player.key.home": "Home",
    "player.key.end": "End",
    "player.has.all": "This page has iterations {first} to {last}.",
    "player.has.some": "This page has one iteration in every {gap}, from {first} to {last}.",
    "player.has.early": (
        "This page has every iteration from {first} to {until}, then one in every {gap}, and the "
        "last, {last}."
    ),
    "player.has.early-some": (
        "This page has one iteration in every {step} from {first} to {until}, then one in every "
        "{gap}, and the last, {last}."
    ),
}
