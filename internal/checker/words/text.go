package words

var text = table{}
