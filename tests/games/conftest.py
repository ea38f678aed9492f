import pytest

from tests.helpers.mail_games import signed_turn_3

evil = pytest.fixture(signed_turn_3, name="evil")
