"""Reads a process's metrics as Prometheus would."""

from prometheus_client.parser import text_string_to_metric_families


async def samples(process):
    _, text = await process.get("/metrics")
    return [sample for family in text_string_to_metric_families(text) for sample in family.samples]


async def total(process, name, **labels):
    return sum(s.value for s in await samples(process) if s.name == name and labels.items() <= s.labels.items())
