"""All that the command writes: answers, remarks and errors."""
