"""What a results folder holds, and how it is written, named and found again."""
