"""This machine's addresses, the likeliest to reach the phones first. No packet is sent."""

import re
from ipaddress import ip_address
from typing import NamedTuple

LOOPBACK = "127.0.0.1"
VIRTUAL = re.compile(
    r"^(docker|br-|veth|virbr|vmnet|vbox|lxc|lxd|cni|podman|tun|tap|utun|ppp|wg|zt|awdl|llw|bridge)"
    r"|virtual|vmware|hyper-v|vpn|tailscale|wireguard|zerotier|anyconnect|pangp|fortinet|bluetooth",
    re.IGNORECASE,
)
WIRELESS = re.compile(r"^(wl|en0$)|wi-?fi|wireless|wlan|802\.11", re.IGNORECASE)


class Network(NamedTuple):
    name: str
    address: str

    @property
    def rank(self) -> tuple[bool, ...]:
        """The lowest is best. Phones seldom reach a virtual adapter, nor one without a lease."""
        address = ip_address(self.address)
        unreachable = address.is_link_local or bool(VIRTUAL.search(self.name))
        return unreachable, address.is_loopback, not WIRELESS.search(self.name)


THIS_COMPUTER = Network("This computer only", LOOPBACK)


def networks() -> list[Network]:
    """Only IPv4 addresses, since the others are too long to type."""
    import ifaddr

    found = [
        Network(adapter.nice_name, own.ip)
        for adapter in ifaddr.get_adapters()
        for own in adapter.ips
        if isinstance(own.ip, str) and not ip_address(own.ip).is_loopback
    ]
    return sorted([*found, THIS_COMPUTER], key=lambda network: network.rank)


def root_url(listen: str, port: int) -> str:
    """Where a server that listens at this address and port is found."""
    host = networks()[0].address if listen == "0.0.0.0" else listen
    return f"http://{f'[{host}]' if ':' in host else host}:{port}/"
