import re
import signal

from afterturn import Client
from afterturn.local.demo import MEMORY_STORE
from tests.support.processes import Process


class Demo(Process):
    def launch(self):
        self._launch([*self.command, "--port", str(self.port)])


async def test_the_demo_shows_real_memory_then_serves_the_console(tmp_path):
    env = {"XDG_STATE_HOME": str(tmp_path / "state"), "TMPDIR": str(tmp_path), "COLUMNS": "200"}
    never_used = f"postgresql:///real?host={tmp_path}"
    async with Demo("demo", "--serve", env=env, database_url=never_used, access_database_url=never_used) as demo:
        await demo.printed("curl")
        memory, contexts = re.search(r"Read the memory(.*)Get the context(.*)", demo.output, re.DOTALL).groups()
        assert all(fact in memory for fact in ("Ghent", "peanuts", "finance.invoices", "Tuesday"))
        assert not any(junk in memory for junk in ("Porto", "plum-Tiger", "weather", "80%"))
        assert re.search(r"Tuesday.*maya.*\d{4}-\d\d-\d\d.*finance.invoices.*report on Friday", contexts, re.DOTALL)
        assert "plum-Tiger" not in contexts

        assert f"{demo.url}/console/" in demo.output and (await demo.get("/console/"))[0] == 200
        async with Client(demo.url, token=re.search(r"Token +(\S+)", demo.output)[1]) as client:
            async for entry in client.list_entries(MEMORY_STORE, actor_id="maya"):
                assert all(line in memory for line in entry.content.splitlines())

        demo.signal(signal.SIGINT)
        assert await demo.wait() == 0
    assert not list(tmp_path.glob("afterturn-demo-*"))
