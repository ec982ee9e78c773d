// Package storm holds only tests. They run the shipped binary, as a gateway and two workers, while
// everything around it goes wrong, and then judge it by the logs of the systems that it wrote to.
//
// The binary has no hooks for this. Whatever it says to PostgreSQL, Temporal, the order system and
// Telegram passes through a tap, and a tap can kill the speaker between any two steps.
package storm
