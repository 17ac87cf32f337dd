// Package toolname holds the name under which the robots command and package
// audit send their requests.
package toolname

const (
	// Agent is the tool's name in robots.txt.
	Agent = "robots-cli"

	// UserAgent is the tool's User-Agent header.
	UserAgent = Agent + " (+https://github.com/robots/robots)"
)
