"""The tools for planning jobs, naming them by their content and code, and running them."""
