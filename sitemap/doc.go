// Package sitemap answers the question "which URLs does the site list?".
//
// [Walk] downloads a site's sitemaps and follows their indexes. A [Reader]
// streams the entries of one file: an XML sitemap, a sitemap index, a text file
// or an RSS or Atom feed, any of which may be compressed with gzip.
//
// Real sitemaps often break the protocol of sitemaps.org. This package reads what
// it can, and reports each kind of fault once for a file, as a [Warning].
//
// In the source, input.go decompresses and decodes a file. reader.go tells its form
// and checks each entry, with help from fields.go. xml.go, tokens.go and text.go
// find the entries. walk.go and download.go use the network.
package sitemap
