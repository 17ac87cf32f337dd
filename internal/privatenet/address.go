package privatenet

import (
	"net/netip"
	"slices"
	"strings"
)

var (
	// nonGlobal lists the ranges that IANA's special-purpose registries mark as not
	// globally reachable, other than those that the methods of netip.Addr know.
	nonGlobal = []netip.Prefix{
		netip.MustParsePrefix("0.0.0.0/8"),       // "this network"
		netip.MustParsePrefix("100.64.0.0/10"),   // carrier NAT, and the metadata of some clouds
		netip.MustParsePrefix("192.0.0.0/24"),    // protocol assignments
		netip.MustParsePrefix("192.0.2.0/24"),    // documentation
		netip.MustParsePrefix("192.88.99.0/24"),  // 6to4 relays
		netip.MustParsePrefix("198.18.0.0/15"),   // benchmarking
		netip.MustParsePrefix("198.51.100.0/24"), // documentation
		netip.MustParsePrefix("203.0.113.0/24"),  // documentation
		netip.MustParsePrefix("240.0.0.0/4"),     // reserved
		netip.MustParsePrefix("2001::/23"),       // protocol assignments, Teredo among them
		netip.MustParsePrefix("2001:db8::/32"),   // documentation
		netip.MustParsePrefix("3fff::/20"),       // documentation
	}

	// globalIPv6 holds every IPv6 address that is allocated for the Internet.
	globalIPv6 = netip.MustParsePrefix("2000::/3")

	// Addresses in these ranges carry an IPv4 address.
	nat64     = netip.MustParsePrefix("64:ff9b::/96")
	sixToFour = netip.MustParsePrefix("2002::/16")
)

// IsPublic reports whether addr, or the IPv4 address that it carries, is an
// address on the Internet.
func IsPublic(addr netip.Addr) bool {
	addr = addr.WithZone("").Unmap()
	bytes := addr.As16()
	switch {
	case nat64.Contains(addr):
		addr = netip.AddrFrom4([4]byte(bytes[12:]))
	case sixToFour.Contains(addr):
		addr = netip.AddrFrom4([4]byte(bytes[2:]))
	case addr.Is6() && !globalIPv6.Contains(addr):
		return false
	}
	if !addr.IsGlobalUnicast() || addr.IsPrivate() {
		return false
	}
	return !slices.ContainsFunc(nonGlobal, func(p netip.Prefix) bool { return p.Contains(addr) })
}

// isPrivateName reports whether host, in lower case, is known to be private
// without a DNS lookup.
func isPrivateName(host string) bool {
	addr, err := netip.ParseAddr(host)
	if err == nil {
		return !IsPublic(addr)
	}
	// No top-level domain starts with a digit. Some resolvers and proxies read
	// such a name, "0x7f.1" for example, as an address.
	lastLabel := host[strings.LastIndexByte(host, '.')+1:]
	return lastLabel == "localhost" || lastLabel != "" && '0' <= lastLabel[0] && lastLabel[0] <= '9'
}
