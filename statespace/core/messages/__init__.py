"""What results say to people, in English and in Dutch."""
