"""What the user adds: corrections, labels, contexts and watches."""
