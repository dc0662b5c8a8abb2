"""Work for four- and five-fingered hands: with the fingers alone, on everyday things, and with tools."""
