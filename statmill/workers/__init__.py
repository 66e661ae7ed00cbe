"""Workers on other machines, and the queue that feeds them."""
