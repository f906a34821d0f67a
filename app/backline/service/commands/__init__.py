"""Commands in comments: finding them, checking who asks, running them once, and answering."""
