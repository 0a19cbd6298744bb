"""The steps before and after the methods. Each module holds its jobs beside their stages."""
