"""What a page says of the event or journal that it belongs to: its name, acronym, host and days."""
