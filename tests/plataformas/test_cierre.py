"""`python curso.py` en una terminal."""

import sys

import pexpect

from scripts.notebooks import RAIZ


def test_un_solo_control_c_cierra_el_curso():
    with pexpect.spawn(sys.executable, [str(RAIZ / "curso.py"), "--no-browser"]) as terminal:
        terminal.expect("Use Control-C", timeout=120)
        terminal.sendintr()
        terminal.expect(pexpect.EOF, timeout=60)  # Si pidiera confirmación, seguiría abierto.
    assert terminal.exitstatus == 0
