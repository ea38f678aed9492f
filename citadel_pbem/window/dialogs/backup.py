"""This module holds the dialogs that back up and restore the player's secret."""

from ...chain.turns import MAX_ARRIVAL
from ...errors import Refusal
from ...games.saving import back_up
from ...profile.backup import SET_SECRET_ASIDE, WHAT_A_BACKUP_DOES, check_passphrase, restore, what_a_restore_sets_aside
from ...profile.disk import read_file
from ..screen import Banner, Shell
from ..widgets.controls import field
from ..widgets.dialog import Dialog, show_message
from ..widgets.file_dialogs import ask_where, ask_which, secrets_folder


def offer_backup_once(app: Shell) -> None:
    """Suggests a backup in a line of news, unless this profile has been offered one before."""
    if not app.profile.settings().backup_offered:
        app.profile.change_settings(backup_offered=True)
        offer = "One small backup protects all your games. You can also make it later, from the File menu."
        app.announce(offer, [("Back up…", lambda: ask_backup(app))])


def ask_backup(app: Shell) -> None:
    """Asks for a passphrase and a file, and writes the backup there."""
    dialog = Dialog(app, "Back up, once", f"{WHAT_A_BACKUP_DOES} Nobody can recover a lost passphrase.")
    first_entry = field(dialog.body, app.theme, "Passphrase: several unrelated words make a good one", secret=True)
    second_entry = field(dialog.body, app.theme, "Once more", secret=True)

    def save() -> None:
        passphrase = first_entry.get()
        if passphrase != second_entry.get():
            raise Refusal("passphrases-differ", "Type the same passphrase in both boxes.")
        check_passphrase(passphrase)  # before the player has chosen a file
        path = ask_where("Save the backup", "SECRET-citadel-backup.json", secrets_folder())
        if path is None:
            return

        def show_success(_: None) -> None:
            dialog.close()
            advice = "Keep a copy away from this computer, and never send it to an opponent."
            show_message(app, "The backup is saved", f"It is {path}. {advice}")

        app.jobs.run("Locking the backup…", lambda _: back_up(app.profile, path, passphrase), show_success)

    dialog.add("Save the backup…", save, main=True, stay=True)
    dialog.add("Cancel")
    first_entry.focus_set()


def ask_restore(app: Shell) -> None:
    """Asks for a backup and its passphrase, and restores it into the profile."""
    file_name = ask_which("Choose your backup", secrets_folder())
    if not file_name:
        return
    warning = what_a_restore_sets_aside(app.profile)
    confirmed = [SET_SECRET_ASIDE] if warning else []  # The dialog shows the warning, so Restore confirms it.
    dialog = Dialog(
        app, "Restore", f"This brings your secret back. Your games then come from their emails. {warning}".strip()
    )
    entry = field(dialog.body, app.theme, "The backup's passphrase", secret=True)

    def show_success(_: object) -> None:
        dialog.close()
        app.home(Banner("Your backup is restored."))

    def start_restoring() -> None:
        data = read_file(file_name, MAX_ARRIVAL)
        passphrase = entry.get()
        app.jobs.run("Unlocking the backup…", lambda _: restore(app.profile, data, passphrase, confirmed), show_success)

    dialog.add("Restore", start_restoring, main=True, stay=True)
    dialog.add("Cancel")
    entry.focus_set()
