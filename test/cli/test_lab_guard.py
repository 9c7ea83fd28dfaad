"""The lab's scripts start daemons and load policies, so they must never run outside a guest."""

from harness import TOP, Case


class GuestScripts(Case):
    def test_each_refuses_before_it_does_anything(self):
        scripts = sorted((TOP / "test/lab/guest").glob("*.sh"))
        self.assertGreater(len(scripts), 5)
        for script in scripts:
            with self.subTest(script.name):
                lines = [line for line in script.read_text().splitlines()
                         if not line.startswith("#")]
                self.assertEqual(lines[0], "set -eu")
                self.assertRegex(lines[1], r"^grep -qw profdoctor\.lab /proc/cmdline "
                                           r"\|\| \{ echo [^;]*; exit 1; \}$")
                # The guard alone: if it failed, the rest would run on this machine.
                result = self.call(["sh", "-c", lines[1]])
                self.assertEqual(result.returncode, 1)
                self.assertIn("only in a guest", result.err)
