"""`wordcue devices`: the processors that models can run on."""

import argparse
import json
import sys

from app.cli.printing import print_table
from app.engine.backends import no_gpu_reason, startup_notices
from app.engine.device import AUTOMATIC, Device, pick_device
from app.engine.devices import list_devices

_JSON_FIELDS = ("id", "name", "kind", "memory_total", "memory_free")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print the list as JSON")


def run(arguments: argparse.Namespace) -> int:
    devices = list_devices()
    if arguments.json:
        rows = [{name: getattr(device, name) for name in _JSON_FIELDS} for device in devices]
        print(json.dumps(rows, indent=2, ensure_ascii=False))
    else:
        _print_devices(devices)
    reason = no_gpu_reason()
    for notice in [reason] if reason else startup_notices():
        print(notice, file=sys.stderr)
    return 0


def _print_devices(devices: list[Device]) -> None:
    automatic = pick_device(devices, AUTOMATIC)
    rows = [("ID", "NAME", "TYPE", "MEMORY FREE", "")]
    rows += [
        (
            device.id,
            device.name,
            _type(device),
            _memory(device),
            "automatic" * (device is automatic),
        )
        for device in devices
    ]
    print_table(rows)


def _type(device: Device) -> str:
    if not device.is_gpu:
        return "CPU"
    form = "software" if device.software else "integrated" if device.integrated else "discrete"
    return f"{form} GPU ({device.kind})"


def _memory(device: Device) -> str:
    if not device.memory_total:
        return "unknown"
    return f"{device.memory_free / 2**30:.1f} of {device.memory_total / 2**30:.1f} GiB"
