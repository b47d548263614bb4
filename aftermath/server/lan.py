"""Finding the addresses at which phones on the same network can reach this machine."""

from ipaddress import IPv4Address

import ifaddr

VIRTUAL_ADAPTERS = ("docker", "br-", "veth", "virbr", "vbox", "vmnet", "tun", "utun", "tailscale")


def lan_addresses() -> list[str]:
    """The likeliest first. Read from the adapters, since a club may have no route to anywhere."""
    ranked = sorted(
        (adapter.nice_name.lower().startswith(VIRTUAL_ADAPTERS), address.is_global, address)
        for adapter in ifaddr.get_adapters()
        for address in (IPv4Address(ip.ip) for ip in adapter.ips if ip.is_IPv4)
        if not (address.is_loopback or address.is_link_local)
    )
    return [str(address) for *_, address in ranked]
